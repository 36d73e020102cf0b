//! Asking a linked type whether it takes a payload that a merge has mixed.

use crate::base::error::DiagnosticKind;
use crate::base::id::{Labels, Slot};
use crate::codec::component::{Codec, Columns, NameUse, Payload, TypeTable, split_key};
use crate::codec::json::Json;
use crate::format::LoadOptions;
use crate::graph::Graph;
use crate::model::link::ComponentOverride;

use super::sides::Sides;

pub(super) struct Validator<'v> {
    pub types: &'v TypeTable,
    codec: Codec,
}

impl<'v> Validator<'v> {
    pub fn new(types: &'v TypeTable, graphs: Sides<&Graph>, options: &LoadOptions) -> Self {
        let (ledger, mut assets) =
            (&graphs.favoured.ledger, graphs.other.ledger.sections.rigs.only_assets());
        assets.assets_mut().own.extend(ledger.sections.rigs.assets().own.clone());
        let mut context = ledger.context.clone();
        context.extend(&options.context);
        let context = assets.assets().scoped(&context, ledger.limits);
        Self { types, codec: Codec::new(&context, ledger.limits.nesting) }
    }

    /// Why the component under `key` would not load as it is.
    pub fn refusal(&mut self, key: &str, json: &Json) -> Option<String> {
        let (name, version) = split_key(key);
        let NameUse::Type(info) = self.types.get(name)? else { return None };
        let (mut scratch, payload) = (Columns::default(), Payload { version, json: json.clone() });
        let column = (version <= info.version()).then(|| scratch.get_or_add(info))?;
        let decoded =
            column.decode_payload(Slot::SCENE, &payload, &mut self.codec, &mut Labels::default());
        let problem = match decoded {
            // A lenient type only warns, and makes do with a default.
            Ok(warnings) => warnings.into_iter().find(|it| it.kind == DiagnosticKind::InvalidValue),
            Err(errors) => errors.into_iter().next(),
        };
        problem.map(|it| {
            if it.path.is_empty() { it.message } else { format!("{}: {}", it.path, it.message) }
        })
    }

    /// As [`Self::refusal`], for an override of that component.
    pub fn refusal_of_override(&mut self, key: &str, change: &Json) -> Option<String> {
        match ComponentOverride::parse(change) {
            ComponentOverride::Value(payload) => self.refusal(key, &payload),
            ComponentOverride::Set { fields, base } => {
                self.refusal(key, &fields.applied_to(&base?))
            }
            ComponentOverride::Removed | ComponentOverride::Unknown(_) => None,
        }
    }
}
