//! Buffers and the views into them. Each is read once, and only if a skin or a clip needs it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use super::meshopt;
use super::model::{Model, invalid, size, size_or_zero};
use super::uri::Uri;
use crate::base::error::{DiagnosticKind, quote};
use crate::import::flaw::Attempt;
use crate::import::holder::Holder;
use crate::import::source::Value;

pub(super) struct Buffers<'m, 's> {
    model: &'m Model<'s>,
    contents: Vec<OnceCell<Attempt<'s, Cow<'s, [u8]>>>>,
    views: Vec<OnceCell<Attempt<'s, View>>>,
}

#[derive(Clone)]
struct View {
    bytes: ViewBytes,
    stride: Option<usize>,
}

#[derive(Clone)]
enum ViewBytes {
    Stored(Span),
    Decompressed(Vec<u8>),
}

/// Bytes that lie within their buffer.
#[derive(Clone)]
struct Span {
    buffer: usize,
    range: Range<usize>,
}

impl<'m, 's> Buffers<'m, 's> {
    pub fn of(model: &'m Model<'s>) -> Self {
        let contents = vec![OnceCell::new(); model.buffers.items.len()];
        Self { model, contents, views: vec![OnceCell::new(); model.views.items.len()] }
    }

    /// The `count` elements of `size` bytes each that start at `offset` in the view of `user`.
    pub fn elements<'b>(
        &'b self,
        holder: &mut Holder<'_, 's>,
        user: Value<'s>,
        offset: u64,
        count: u64,
        size: usize,
    ) -> Option<impl Iterator<Item = &'b [u8]> + use<'b>> {
        let index = self.model.views.required(holder, user, "bufferView")?;
        let view = self.views[index].get_or_init(|| holder.attempt(|it| self.view(it, index)));
        let view = holder.resume(view)?;
        let bytes = match &view.bytes {
            ViewBytes::Stored(span) => self.bytes(holder, span)?,
            ViewBytes::Decompressed(bytes) => bytes,
        };
        let stride = view.stride.unwrap_or(size);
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

    fn view(&self, holder: &mut Holder<'_, 's>, index: usize) -> Option<View> {
        let source = holder.object(self.model.views.items[index])?;
        let stride = size_or_zero(holder, source, "byteStride")?;
        let stride = (stride != 0).then(|| stride.try_into().unwrap_or(usize::MAX));
        let stored = |holder: &mut _| self.span(holder, source).map(ViewBytes::Stored);
        let Some(compression) = meshopt::compression_of(source) else {
            return Some(View { bytes: stored(holder)?, stride });
        };
        // A fallback has the numbers before any filter rounded them, but is often not shipped.
        let buffer = source.get("buffer").and_then(|buffer| self.model.buffers.find(buffer));
        if buffer.is_some_and(|buffer| self.model.buffers.items[buffer].get("uri").is_some())
            && let Ok(bytes) = holder.attempt(stored)
        {
            return Some(View { bytes, stride });
        }
        let span = self.span(holder, compression)?;
        let stream = self.bytes(holder, &span)?;
        let bytes = ViewBytes::Decompressed(meshopt::decode(holder, compression, stream)?);
        Some(View { bytes, stride })
    }

    /// The bytes that a view, or its compression, names.
    fn span(&self, holder: &mut Holder<'_, 's>, source: Value<'s>) -> Option<Span> {
        let buffer = self.model.buffers.required(holder, source, "buffer")?;
        let start = size_or_zero(holder, source, "byteOffset")?;
        let end = u128::from(start) + u128::from(size(holder, source, "byteLength")?);
        let available = self.content(holder, buffer)?.len();
        if end > available as u128 {
            let message = format!("it ends at byte {end} of a buffer that has {available}");
            return invalid(holder, source, message);
        }
        Some(Span { buffer, range: start as usize..end as usize })
    }

    fn bytes(&self, holder: &mut Holder<'_, 's>, span: &Span) -> Option<&[u8]> {
        Some(&self.content(holder, span.buffer)?[span.range.clone()])
    }

    fn content(&self, holder: &mut Holder<'_, 's>, index: usize) -> Option<&[u8]> {
        let content =
            self.contents[index].get_or_init(|| holder.attempt(|it| self.read(it, index)));
        holder.resume(content).map(|content| &**content)
    }

    fn read(&self, holder: &mut Holder<'_, 's>, index: usize) -> Option<Cow<'s, [u8]>> {
        let source = holder.object(self.model.buffers.items[index])?;
        let length = size(holder, source, "byteLength")?;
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
        let read = holder.read_file(self.model.reading, uri, "buffer", &path)?;
        let report = |error| {
            let message = format!("cannot read the buffer {}: {error}", quote(&path));
            holder.error(uri, DiagnosticKind::Io, message);
        };
        read.map_err(report).ok()
    }
}
