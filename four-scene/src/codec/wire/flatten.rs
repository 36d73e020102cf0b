//! `#[scene(flatten)]`. The shape is that of a struct which has all the fields itself, so nothing that
//! reads a shape knows of flattening.

use super::{
    Body, Context, Discard, Encoder, Enum, Fallback, Fault, Field, Layout, Named, Reader, Shape,
    Unpacker, Variant, built_shape,
};
use crate::base::id::Labels;
use crate::codec::json::Json;

/// Encodes the value that a flattened field has by default.
pub type EncodeDefault = fn(&mut Encoder) -> Result<(), Fault>;

/// The default of a flattened field, of which a file may lack any part.
#[derive(Debug)]
#[doc(hidden)]
pub struct HolderDefault {
    encode: EncodeDefault,
    fields: &'static [Field],
    layout: Layout,
}

impl HolderDefault {
    /// The shape and the value of one field. It is made anew each time, since a default may be random.
    pub(super) fn field(
        &self,
        name: &str,
        max_nesting: usize,
    ) -> Result<(&'static Shape, Json), Fault> {
        let (mut encoder, labels) = (Encoder::new(Context::new(), max_nesting), Labels::default());
        (self.encode)(&mut encoder)?;
        let unpacker = Unpacker::new(&self.layout, &labels, max_nesting);
        let mut json = unpacker.json(&mut Reader::new(&encoder.bytes))?;
        let field = self.fields.iter().find(|field| field.name == name).zip(json.get_mut(name));
        let (field, value) = field.expect("only its own fields fall back on it");
        Ok((field.shape.get(), std::mem::take(value)))
    }
}

/// The shape of `T`. In `declared`, each flattened field is one without a name, and `defaults` has an
/// entry for each of those.
#[doc(hidden)]
pub fn flattened<T: 'static>(
    declared: &'static Shape,
    defaults: &[Option<EncodeDefault>],
) -> &'static Shape {
    // A type with a version has two shapes.
    struct Flat<T>(T);
    built_shape::<Flat<T>>(|| {
        let (Shape::Struct(named, _) | Shape::Enum(named, _)) = declared else {
            unreachable!("only structs and enums have fields")
        };
        let mut flattener = Flattener { named: *named, defaults: defaults.iter() };
        match declared {
            Shape::Enum(_, choice) => {
                let variant = |it: &Variant| Variant { body: flattener.body(it.body), ..*it };
                let variants = Vec::from_iter(choice.variants.iter().map(variant)).leak();
                Shape::Enum(flattener.named, Enum { variants, ..*choice })
            }
            Shape::Struct(_, body) => {
                let body = flattener.body(*body);
                Shape::Struct(flattener.named, body)
            }
            _ => unreachable!("it has a name"),
        }
    })
}

struct Flattener<'f> {
    /// It takes on what the flattened structs discard.
    named: Named,
    defaults: std::slice::Iter<'f, Option<EncodeDefault>>,
}

impl Flattener<'_> {
    fn body(&mut self, body: Body) -> Body {
        let Body::Fields(declared) = body else { return body };
        let mut fields = Vec::new();
        for field in declared {
            match field.name {
                "" => fields.extend(self.fields_of(field.shape.get())),
                _ => fields.push(*field),
            }
        }
        Body::Fields(fields.leak())
    }

    fn fields_of(&mut self, inner: &'static Shape) -> impl Iterator<Item = Field> + use<> {
        let Shape::Struct(named, Body::Fields(fields)) = inner else {
            unreachable!("its outline has been checked")
        };
        self.named.discard = match (self.named.discard, named.discard) {
            (Discard::Named(own), Discard::Named(more)) => {
                Discard::Named([own, more].concat().leak())
            }
            _ => Discard::All,
        };
        let default = self.defaults.next().copied().flatten().map(|encode| {
            &*Box::leak(Box::new(HolderDefault { encode, fields, layout: Layout::of(inner) }))
        });
        fields.iter().map(move |&field| match (field.fallback, default) {
            (Fallback::None, Some(default)) => {
                Field { fallback: Fallback::Holder(default), ..field }
            }
            _ => field,
        })
    }
}
