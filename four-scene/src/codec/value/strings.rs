//! Everything that is saved as a string.

use std::borrow::Cow;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::path::PathBuf;
use std::sync::Arc;

use super::SceneValue;
use crate::base::error::quote;
use crate::codec::wire::{Decoder, Encoder, Fault, Put, Shape};

macro_rules! string {
    ($ty:ty, $shape:ident, |$value:ident| $save:expr, |$text:ident| $load:expr) => {
        impl SceneValue for $ty {
            fn __shape() -> &'static Shape {
                &Shape::$shape
            }

            #[inline]
            fn __encode(&self, encoder: &mut Encoder) -> Result<(), Fault> {
                let $value = self;
                encoder.bytes.put_str($save);
                Ok(())
            }

            #[inline]
            fn __decode(decoder: &mut Decoder<'_>) -> Result<Self, Fault> {
                let $text = decoder.owned_str()?;
                $load
            }
        }
    };
}

string!(String, Str, |value| value, |text| Ok(text.into()));
string!(Box<str>, Str, |value| value, |text| Ok(text.into()));
string!(Arc<str>, Str, |value| value, |text| Ok(text.into()));
string!(Cow<'static, str>, Str, |value| value, |text| Ok(text.to_owned().into()));
string!(PathBuf, Str, |path| path.to_str().ok_or_else(|| not_unicode(path))?, |text| Ok(
    text.into()
));
string!(char, Char, |value| value.encode_utf8(&mut [0; 4]), |text| {
    text.parse().map_err(|_| mismatch("a string of one character", text))
});
#[cfg(feature = "uuid")]
string!(uuid::Uuid, Str, |id| id.hyphenated().encode_lower(&mut [0; 36]), |text| {
    text.parse().map_err(|_| mismatch("a UUID", text))
});

macro_rules! addresses {
    ($($ty:ty, $expected:literal, $check:expr;)*) => {$(
        string!($ty, Str, |address| &$check(address).map(ToString::to_string)?, |text| {
            text.parse().map_err(|_| mismatch($expected, text))
        });
    )*};
}

addresses! {
    IpAddr, "an IP address", Ok::<_, Fault>;
    Ipv4Addr, "an IPv4 address, such as 192.0.2.1", Ok::<_, Fault>;
    Ipv6Addr, "an IPv6 address, such as 2001:db8::1", Ok::<_, Fault>;
    SocketAddr, "an IP address and a port, such as 192.0.2.1:80", socket_without_flow;
    SocketAddrV4, "an IPv4 address and a port, such as 192.0.2.1:80", Ok::<_, Fault>;
    SocketAddrV6, "an IPv6 address and a port, such as [2001:db8::1]:80", without_flow;
}

fn socket_without_flow(address: &SocketAddr) -> Result<&SocketAddr, Fault> {
    match address {
        SocketAddr::V4(_) => Ok(address),
        SocketAddr::V6(inner) => without_flow(inner).map(|_| address),
    }
}

fn without_flow(address: &SocketAddrV6) -> Result<&SocketAddrV6, Fault> {
    let message = "the text of an address has no place for its flow label; call `set_flowinfo(0)`";
    Some(address).filter(|it| it.flowinfo() == 0).ok_or_else(|| Fault::invalid(message))
}

#[cold]
pub(super) fn mismatch(expected: &str, found: &str) -> Fault {
    Fault::invalid(format!("expected {expected}, found the string {}", quote(found)))
}

#[cold]
fn not_unicode(path: &std::path::Path) -> Fault {
    Fault::invalid(format!("the path {path:?} is not valid Unicode, so no file can hold it"))
}
