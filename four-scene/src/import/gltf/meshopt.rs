//! Views that are compressed with `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use meshoptimizer_rs::{Error, Limits, Workspace, codec};

use super::model::{extension, invalid, size};
use crate::base::error::DiagnosticKind;
use crate::import::holder::Holder;
use crate::import::source::Value;

type Decode = fn(usize, usize, &[u8], &mut Workspace) -> Result<Vec<u8>, Error>;
type Filter = fn(&mut [u8], usize, usize, &mut Workspace) -> Result<(), Error>;

/// No stream decodes to more than this many times its size: a byte can stand for 256 elements of
/// 4 bytes.
const BEST_RATIO: u64 = 1024;

/// The extension's object, which says where the view's compressed bytes are.
pub(super) fn compression_of(view: Value<'_>) -> Option<Value<'_>> {
    let names = ["KHR_meshopt_compression", "EXT_meshopt_compression"];
    names.into_iter().find_map(|name| extension(view, name))
}

pub(super) fn decode<'s>(
    holder: &mut Holder<'_, 's>,
    compression: Value<'s>,
    stream: &[u8],
) -> Option<Vec<u8>> {
    let count = size(holder, compression, "count")?;
    let stride = size(holder, compression, "byteStride")?;
    let mode = holder.required(compression, "mode")?;
    let decode = holder.expect(mode, "\"ATTRIBUTES\", \"TRIANGLES\" or \"INDICES\"", mode_named)?;
    let filter = match compression.get("filter") {
        Some(name) => holder.expect(name, "a filter of meshopt", filter_named)?,
        None => unfiltered,
    };
    let length = count.saturating_mul(stride);
    if length > (stream.len() as u64).saturating_mul(BEST_RATIO) {
        let message = format!("{} bytes of meshopt data cannot hold {length}", stream.len());
        return invalid(holder, compression, message);
    }
    holder.pay(compression, |spending| spending.hold(length))?;
    let [count, stride] = [count, stride].map(|it| it.try_into().unwrap_or(usize::MAX));
    // The load's own limit has been applied.
    let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let decoded = decode(count, stride, stream, &mut workspace)
        .and_then(|mut bytes| filter(&mut bytes, count, stride, &mut workspace).map(|()| bytes));
    let report = |error| {
        let kind = match error {
            Error::AllocationFailed => DiagnosticKind::Limit,
            _ => DiagnosticKind::Damaged,
        };
        holder.error(compression, kind, format!("its meshopt data cannot be decoded: {error}"));
    };
    decoded.map_err(report).ok()
}

fn mode_named(name: Value<'_>) -> Option<Decode> {
    Some(match name.string()?.as_str() {
        "ATTRIBUTES" => codec::decode_vertex_buffer,
        "TRIANGLES" => codec::decode_index_buffer,
        "INDICES" => codec::decode_index_sequence,
        _ => return None,
    })
}

fn filter_named(name: Value<'_>) -> Option<Filter> {
    Some(match name.string()?.as_str() {
        "NONE" => unfiltered,
        "OCTAHEDRAL" => codec::decode_filter_oct,
        "QUATERNION" => codec::decode_filter_quat,
        "EXPONENTIAL" => codec::decode_filter_exp,
        "COLOR" => codec::decode_filter_color,
        _ => return None,
    })
}

fn unfiltered(_: &mut [u8], _: usize, _: usize, _: &mut Workspace) -> Result<(), Error> {
    Ok(())
}
