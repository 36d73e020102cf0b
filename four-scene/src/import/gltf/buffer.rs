//! Buffers and the views into them. Each is read once, and only if a skin or a clip needs it.

use std::borrow::Cow;
use std::cell::OnceCell;

use gltf::json::buffer::View;

use super::model::{Model, extension, invalid, parse};
use super::uri::Uri;
use crate::error::{DiagnosticKind, quote};
use crate::import::holder::Holder;
use crate::import::source::Value;

/// Within each cell, `None` is a failure that has been reported.
pub(super) struct Buffers<'m, 's> {
    model: &'m Model<'s>,
    contents: Vec<OnceCell<Option<Cow<'s, [u8]>>>>,
    spans: Vec<OnceCell<Option<Span>>>,
}

/// A view that lies within its buffer.
#[derive(Clone, Copy)]
struct Span {
    buffer: usize,
    start: usize,
    end: usize,
    stride: Option<usize>,
}

impl<'m, 's> Buffers<'m, 's> {
    pub fn of(model: &'m Model<'s>) -> Self {
        let contents = vec![OnceCell::new(); model.buffers.items.len()];
        Self { model, contents, spans: vec![OnceCell::new(); model.views.items.len()] }
    }

    /// The `count` elements of `size` bytes each that start at `offset` in the view of `user`.
    pub fn elements(
        &self,
        holder: &mut Holder<'_, 's>,
        user: Value<'s>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> Option<impl Iterator<Item = &[u8]> + use<'_>> {
        let view = self.model.views.required(holder, user, "bufferView")?;
        let span = (*self.spans[view].get_or_init(|| self.span(holder, view)))?;
        let bytes = &self.content(holder, span.buffer)?[span.start..span.end];
        let stride = span.stride.unwrap_or(size);
        if stride < size {
            let message =
                format!("its elements have {size} bytes, but its view's stride is {stride}");
            return invalid(holder, user, message);
        }
        let last = u128::from(count.saturating_sub(1)) * stride as u128;
        let end = last + u128::from(offset) + size as u128;
        if end > bytes.len() as u128 {
            let message = format!("it ends at byte {end} of a view that has {}", bytes.len());
            return invalid(holder, user, message);
        }
        Some(bytes[offset as usize..end as usize].chunks(stride).map(move |it| &it[..size]))
    }

    fn span(&self, holder: &mut Holder<'_, 's>, index: usize) -> Option<Span> {
        let source = self.model.views.items[index];
        let view: View = parse(holder, source)?;
        let buffer = self.model.buffers.required(holder, source, "buffer")?;
        let is_compressed = ["EXT_meshopt_compression", "KHR_meshopt_compression"]
            .iter()
            .any(|name| extension(source, name).is_some());
        if is_compressed && self.model.buffers.items[buffer].get("uri").is_none() {
            let message = "a skin or an animation is compressed with meshopt, which is not read; \
                           export the model uncompressed, or with a fallback";
            return invalid(holder, source, message);
        }
        let available = self.content(holder, buffer)?.len();
        let start = view.byte_offset.unwrap_or_default().0;
        let end = u128::from(start) + u128::from(view.byte_length.0);
        if end > available as u128 {
            let message = format!("it ends at byte {end} of a buffer that has {available}");
            return invalid(holder, source, message);
        }
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride != 0);
        Some(Span { buffer, start: start as usize, end: end as usize, stride })
    }

    fn content(&self, holder: &mut Holder<'_, 's>, index: usize) -> Option<&[u8]> {
        self.contents[index].get_or_init(|| self.read(holder, index)).as_deref()
    }

    fn read(&self, holder: &mut Holder<'_, 's>, index: usize) -> Option<Cow<'s, [u8]>> {
        let source = self.model.buffers.items[index];
        let length = parse::<gltf::json::Buffer>(holder, source)?.byte_length.0;
        let bytes = match (source.get("uri"), self.model.chunks.binary) {
            (Some(uri), _) => Cow::Owned(self.fetch(holder, uri)?),
            (None, Some(chunk)) if index == 0 => Cow::Borrowed(chunk),
            _ => return invalid(holder, source, "it has no \"uri\", and no binary chunk holds it"),
        };
        if (bytes.len() as u64) < length {
            let message =
                format!("the buffer is cut short: it has {} of {length} bytes", bytes.len());
            holder.error(source, DiagnosticKind::Damaged, message);
            return None;
        }
        Some(bytes)
    }

    fn fetch(&self, holder: &mut Holder<'_, 's>, uri: Value<'s>) -> Option<Vec<u8>> {
        let path = match Uri::parse(&holder.expect(uri, "a string", Value::string)?) {
            Ok(Uri::Data(bytes)) => return Some(bytes),
            Ok(Uri::Path(path)) => path,
            Err(message) => return invalid(holder, uri, message),
        };
        // Any number of buffers may name one file.
        self.model.expand(holder, uri, 0)?;
        let (kind, reason) = match self.model.location.read(&path) {
            Err(error) => (DiagnosticKind::Io, error.to_string()),
            Ok(bytes) => match holder.draft.limits.check_file_size(bytes.len() as u64) {
                Err(error) => (error.kind(), error.diagnostics()[0].message().to_owned()),
                Ok(()) => {
                    return self.model.expand(holder, uri, bytes.len() as u64).map(|()| bytes);
                }
            },
        };
        holder.error(uri, kind, format!("cannot read the buffer {}: {reason}", quote(&path)));
        None
    }
}
