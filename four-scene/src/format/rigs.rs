//! The `skins` and `animations` sections.
//!
//! Binary leaves their long lists of numbers out of the JSON, and puts them raw after the sections.

use smol_str::SmolStr;

use super::assets::{as_base64, as_length};
use super::{LoadRules, Loader, Saver, Site};
use crate::base::error::{DiagnosticKind, Place, Result, quote};
use crate::base::id::Labels;
use crate::codec::json::{Json, Members};
use crate::codec::value::{decode_json, encode_json};
use crate::codec::wire::{Context, Fault, Problem, Put, Reader};
use crate::graph::Graph;
use crate::model::asset::ASSETS;
use crate::model::rig::{Clip, Entry, Floats, RigId, Rigs, Skin, Table};

pub(super) const SECTIONS: [&str; 3] = [ASSETS, Skin::SECTION, Clip::SECTION];

/// More than the known fields of an entry can need. Unknown ones are held to the real limit.
const ENTRY_NESTING: usize = 8;

/// The sections as text has them.
pub(super) fn text_sections(rigs: &Rigs, labels: &Labels) -> Members {
    let assets = rigs.assets().to_json(as_base64);
    let tables = [section(&rigs.skins, labels, None), section(&rigs.clips, labels, None)];
    assets.into_iter().chain(tables.into_iter().flatten()).collect()
}

impl Graph {
    /// The own assets, skins and clips, as the sections of a text file.
    pub fn rig_sections(&self) -> Members {
        text_sections(&self.ledger.sections.rigs, &self.ledger.labels)
    }

    /// Reads what [`Self::rig_sections`] gives into a graph that has nothing else.
    pub fn of_rig_sections(sections: Members, rules: LoadRules<'_>) -> Result<Self> {
        let mut loader = Loader::new(rules);
        loader.graph.ledger.sections.others = sections;
        loader.read_text_rigs();
        loader.findings.finish(&loader.graph, None)?;
        Ok(loader.graph)
    }
}

/// The sections as binary has them, and each entry's floats.
pub(super) fn binary_sections(rigs: &Rigs, labels: &Labels) -> (Members, Vec<Floats>) {
    let (assets, mut floats) = (rigs.assets().to_json(as_length), Vec::new());
    let skins = section(&rigs.skins, labels, Some(&mut floats));
    let clips = section(&rigs.clips, labels, Some(&mut floats));
    ([assets, skins, clips].into_iter().flatten().collect(), floats)
}

/// Writes what [`binary_sections`] left out.
pub(super) fn put_bulk(bytes: &mut Vec<u8>, rigs: &Rigs, floats: &[Floats]) {
    for embedded in rigs.assets().own.values().filter_map(|asset| asset.bytes.as_deref()) {
        bytes.extend_from_slice(embedded);
    }
    for lists in floats {
        bytes.put_count(lists.len());
        for list in lists {
            bytes.put_count(list.len());
            bytes.extend(list.iter().flat_map(|float| float.to_le_bytes()));
        }
    }
}

fn section<T: Entry>(
    table: &Table<T>,
    labels: &Labels,
    mut bulk: Option<&mut Vec<Floats>>,
) -> Option<(SmolStr, Json)> {
    let valid = table.own.iter().map(|(id, entry)| {
        let mut entry = entry.clone();
        // Raw floats have no room for further digits.
        let floats =
            if bulk.is_some() && !entry.has_digits() { entry.take_floats() } else { Floats::new() };
        let mut json = encode_json(&entry, labels, &Context::new(), ENTRY_NESTING)
            .expect("no codec of an entry can fail");
        entry.restore_unknown(&mut json);
        (table.labels.spell(id.0), json, floats)
    });
    let invalid = table
        .invalid
        .iter()
        .map(|(id, json)| (table.labels.spell(id.0), json.clone(), Floats::new()));
    let mut entries: Vec<_> = valid.chain(invalid).collect();
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    let members = entries.into_iter().map(|(key, json, floats)| {
        if let Some(bulk) = &mut bulk {
            bulk.push(floats);
        }
        (key, json)
    });
    table.has_own().then(|| (T::SECTION.into(), Json::Object(members.collect())))
}

fn read_floats(input: &mut Reader<'_>) -> Result<Floats, Fault> {
    let list = |input: &mut Reader<'_>| {
        let length = input.count()?.saturating_mul(size_of::<f32>());
        Ok(input.take(length)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
    };
    (0..input.count()?).map(|_| list(input)).collect()
}

impl Saver<'_> {
    /// Refuses sections that would not load, and tells of the assets that have no place in the file.
    pub(super) fn check_rigs(&mut self) {
        let limit = self.limits.nesting;
        for (key, section) in binary_sections(&self.rigs, &self.graph.ledger.labels).0 {
            // Text has the matrices that binary leaves out: lists, in a list, in a skin.
            let has_matrices = key == Skin::SECTION
                && self.rigs.skins.own.values().any(|skin| !skin.inverse_bind_matrices.is_empty());
            if section.nesting().max(if has_matrices { 4 } else { 0 }) > limit {
                let fault = Fault::too_deep(limit).within(&[Place::Key(&key)]);
                self.findings.error(Site::default(), fault);
            }
        }
        for key in &self.rigs.assets().displaced {
            let is_prefabs = self.graph.ledger.sections.rigs.assets().ever_inherited.contains(key);
            let other = if is_prefabs { "a prefab" } else { "another scene" };
            let message = format!(
                "{other} embedded another asset as {}; only this scene's is saved",
                quote(key)
            );
            self.findings.warning(Site::default(), Problem::new(DiagnosticKind::NotKept, message));
        }
    }
}

impl Loader<'_> {
    /// Takes the three sections from among the others, where the text reader has put them.
    pub(super) fn read_text_rigs(&mut self) {
        self.read_text_assets();
        self.warn_of_unknown_asset_keys();
        for (key, json) in self.entries_of::<Skin>() {
            self.entry::<Skin>(&key, json, Floats::new());
        }
        for (key, json) in self.entries_of::<Clip>() {
            self.entry::<Clip>(&key, json, Floats::new());
        }
    }

    /// As [`Self::read_text_rigs`], with `input` just after the sections.
    pub(super) fn read_binary_rigs(&mut self, input: &mut Reader<'_>) -> Result<(), Fault> {
        self.read_binary_assets(input)?;
        self.warn_of_unknown_asset_keys();
        for (key, json) in self.entries_of::<Skin>() {
            self.entry::<Skin>(&key, json, read_floats(input)?);
        }
        for (key, json) in self.entries_of::<Clip>() {
            self.entry::<Clip>(&key, json, read_floats(input)?);
        }
        Ok(())
    }

    fn entries_of<T: Entry>(&mut self) -> Members {
        match self.take_section(T::SECTION) {
            Some(Json::Object(entries)) => return entries,
            Some(other) => {
                let problem =
                    Problem::mismatch("an object", &other).within(&[Place::Key(T::SECTION)]);
                self.findings.error(Site::default(), problem);
            }
            None => {}
        }
        Members::new()
    }

    fn entry<T: Entry>(&mut self, key: &str, json: Json, floats: Floats) {
        let place = [T::SECTION, key].map(Place::Key);
        let table = T::table_mut(&mut self.graph.ledger.sections.rigs);
        let id = table.labels.read(key).map(RigId).and_then(|id| match table.is_taken(id) {
            true => Err(format!("another {} has this id", T::NOUN)),
            false => Ok(id),
        });
        let id = match id {
            Ok(id) => id,
            Err(message) => {
                let problem = Problem::new(DiagnosticKind::Structure, message).about_key();
                return self.findings.error(Site::default(), problem.within(&place));
            }
        };
        // Without its floats the JSON is not all of the entry.
        let can_be_kept = self.rules.keeps_invalid && floats.is_empty();
        match decode::<T>(&json, floats, &mut self.graph.ledger.labels) {
            Ok((entry, warnings)) => {
                table.own.insert(id, entry);
                for warning in warnings {
                    self.findings.warning(Site::default(), warning.within(&place));
                }
            }
            Err(errors) if can_be_kept => {
                table.invalid.insert(id, json);
                for mut error in errors {
                    error.message.push_str(&format!("; the {} is kept as it is", T::NOUN));
                    self.findings.warning(Site::default(), error.within(&place));
                }
            }
            Err(errors) => {
                for error in errors {
                    self.findings.error(Site::default(), error.within(&place));
                }
            }
        }
    }
}

fn decode<T: Entry>(
    json: &Json,
    floats: Floats,
    labels: &mut Labels,
) -> Result<(T, Vec<Problem>), Vec<Problem>> {
    let (mut entry, mut warnings) = decode_json::<T>(json, labels, &Context::new(), ENTRY_NESTING)?;
    // Those are of numbers too small for a float, whose digits an entry does keep.
    warnings.retain(|warning| warning.kind != DiagnosticKind::NotKept);
    let has_bulk = !floats.is_empty();
    if has_bulk && entry.put_floats(floats).is_none() {
        return Err(vec![Fault::damaged("its lists of numbers do not fit this entry").into()]);
    }
    entry.check().map_err(|problem| vec![problem])?;
    entry.keep_unknown(json);
    if has_bulk {
        entry.drop_stale_digits();
    }
    Ok((entry, warnings))
}
