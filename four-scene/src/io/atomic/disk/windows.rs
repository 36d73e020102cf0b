//! ACLs, attributes, locks, and files that other programs hold, on Windows.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::windows::fs::{MetadataExt, OpenOptionsExt};
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_INVALID_FUNCTION, ERROR_LOCK_VIOLATION, ERROR_NOT_SUPPORTED,
    ERROR_SHARING_VIOLATION, ERROR_SUCCESS, LocalFree, WIN32_ERROR,
};
use windows_sys::Win32::Security::Authorization::{
    GetSecurityInfo, SE_FILE_OBJECT, SetSecurityInfo,
};
use windows_sys::Win32::Security::{
    ACL, DACL_SECURITY_INFORMATION, GetSecurityDescriptorControl,
    PROTECTED_DACL_SECURITY_INFORMATION, PSECURITY_DESCRIPTOR, SE_DACL_PROTECTED,
    UNPROTECTED_DACL_SECURITY_INFORMATION,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_ATTRIBUTE_ENCRYPTED, FILE_ATTRIBUTE_HIDDEN, FILE_ATTRIBUTE_NOT_CONTENT_INDEXED,
    FILE_ATTRIBUTE_SYSTEM, FILE_FLAG_DELETE_ON_CLOSE, READ_CONTROL, WRITE_DAC,
};

const KEPT_ATTRIBUTES: u32 = FILE_ATTRIBUTE_ENCRYPTED
    | FILE_ATTRIBUTE_HIDDEN
    | FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
    | FILE_ATTRIBUTE_SYSTEM;

/// It is not shared, so that nobody opens it before it has the model's ACL.
pub(super) fn create(path: &Path, model: Option<&File>) -> io::Result<File> {
    let model = model.map(File::metadata).transpose()?;
    let attributes = model.map_or(0, |model| model.file_attributes() & KEPT_ATTRIBUTES);
    File::options().write(true).create_new(true).share_mode(0).attributes(attributes).open(path)
}

/// `path` is that of `file`.
pub(super) fn copy_access(model: &File, file: &File, path: &Path) -> io::Result<()> {
    let wanted = match Dacl::of(model) {
        Err(error) if is_one_of(&error, &[ERROR_INVALID_FUNCTION, ERROR_NOT_SUPPORTED]) => {
            return Ok(());
        }
        wanted => wanted?,
    };
    // Most files have just what their folder gives them, and a share may not let us set an ACL.
    let inherited = Dacl::of(file)?;
    if (wanted.bytes(), wanted.is_protected()) == (inherited.bytes(), inherited.is_protected()) {
        return Ok(());
    }
    let file = File::options().access_mode(READ_CONTROL | WRITE_DAC).open(path);
    file.and_then(|file| wanted.apply_to(&file))
        .map_err(|error| io::Error::new(error.kind(), format!("its ACL cannot be kept: {error}")))
}

pub(super) fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// The lock lasts until the result is dropped. `WouldBlock` means that another has it.
///
/// A folder cannot be locked, so it is a file, which the system deletes even after a kill.
pub(super) fn try_lock(folder: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    let lock = options.open(folder.join(".four-scene.lock"));
    lock.map_err(|error| if is_held(&error) { ErrorKind::WouldBlock.into() } else { error })
}

/// Whether the cause may be that another program has the file open, as virus scanners and indexers
/// have for a moment after each write.
pub(super) fn is_held(error: &io::Error) -> bool {
    is_one_of(error, &[ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION])
}

fn is_one_of(error: &io::Error, codes: &[WIN32_ERROR]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&code.cast_unsigned()))
}

fn checked(code: WIN32_ERROR) -> io::Result<()> {
    match code {
        ERROR_SUCCESS => Ok(()),
        _ => Err(io::Error::from_raw_os_error(code.cast_signed())),
    }
}

/// The list of who may do what with a file.
struct Dacl {
    descriptor: PSECURITY_DESCRIPTOR,
    /// Points into the descriptor. It is null if everyone may do everything.
    list: *mut ACL,
}

#[expect(unsafe_code, reason = "std has no calls for ACLs")]
impl Dacl {
    fn of(file: &File) -> io::Result<Self> {
        let (mut descriptor, mut list) = (null_mut(), null_mut());
        // SAFETY: the handle is open, and only the parts that are not asked for have null pointers.
        checked(unsafe {
            GetSecurityInfo(
                file.as_raw_handle(),
                SE_FILE_OBJECT,
                DACL_SECURITY_INFORMATION,
                null_mut(),
                null_mut(),
                &mut list,
                null_mut(),
                &mut descriptor,
            )
        })?;
        Ok(Self { descriptor, list })
    }

    fn bytes(&self) -> Option<&[u8]> {
        // SAFETY: a list starts with its size, and lives as long as the descriptor.
        (!self.list.is_null()).then(|| unsafe {
            std::slice::from_raw_parts(self.list.cast(), (*self.list).AclSize.into())
        })
    }

    /// Whether it inherits nothing from the folder.
    fn is_protected(&self) -> bool {
        let (mut control, mut revision) = (0, 0);
        // SAFETY: the descriptor is the system's own, and has not been freed.
        unsafe { GetSecurityDescriptorControl(self.descriptor, &mut control, &mut revision) };
        control & SE_DACL_PROTECTED != 0
    }

    fn apply_to(&self, file: &File) -> io::Result<()> {
        let inheritance = match self.is_protected() {
            true => PROTECTED_DACL_SECURITY_INFORMATION,
            false => UNPROTECTED_DACL_SECURITY_INFORMATION,
        };
        // SAFETY: the handle is open, and the list lives as long as the descriptor.
        checked(unsafe {
            SetSecurityInfo(
                file.as_raw_handle(),
                SE_FILE_OBJECT,
                DACL_SECURITY_INFORMATION | inheritance,
                null_mut(),
                null_mut(),
                self.list,
                null_mut(),
            )
        })
    }
}

#[expect(unsafe_code, reason = "std has no calls for ACLs")]
impl Drop for Dacl {
    fn drop(&mut self) {
        // SAFETY: `GetSecurityInfo` allocated it for its caller to free in this way.
        unsafe { LocalFree(self.descriptor) };
    }
}
