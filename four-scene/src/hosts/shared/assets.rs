//! The public methods for embedded assets.

/// Implements the methods for a struct with the field `graph`.
macro_rules! asset_api {
    ($ty:ident) => {
        /// # Embedded assets
        ///
        /// A file can carry assets in its `assets` section. Each has a key, and a value, bytes or
        /// both. A catalog's [loader](crate::AssetCatalog::set_loader) turns them into handles.
        impl $ty {
            /// Embeds bytes under a key, in place of any that are there.
            pub fn embed_bytes(&mut self, key: &str, bytes: impl Into<std::sync::Arc<[u8]>>) {
                self.graph.edit_embedded(key, |asset| asset.bytes = Some(bytes.into()));
            }

            /// Embeds a value under a key, in place of any that is there. It may refer to other
            /// assets.
            ///
            /// # Errors
            ///
            /// If `value` cannot be saved.
            pub fn embed_value<T: $crate::SceneValue>(
                &mut self,
                key: &str,
                value: &T,
            ) -> $crate::Result<()> {
                self.graph.embed_value(key, value)
            }

            /// The bytes that this file, or else one of its prefabs, embeds under a key.
            pub fn embedded_bytes(&self, key: &str) -> Option<&[u8]> {
                self.graph.ledger.sections.rigs.assets().get(key)?.bytes.as_deref()
            }

            /// The value that this file, or else one of its prefabs, embeds under a key.
            ///
            /// # Errors
            ///
            /// If it does not fit `T`.
            pub fn embedded_value<T: $crate::SceneValue>(
                &self,
                key: &str,
            ) -> $crate::Result<Option<T>> {
                self.graph.ledger.sections.rigs.assets().get(key).map_or(Ok(None), |asset| {
                    asset.decode(
                        key,
                        &self.graph.ledger.context_with_assets(),
                        &self.graph.ledger.limits,
                    )
                })
            }

            /// The keys of the assets that this file itself embeds, sorted.
            pub fn embedded_keys(&self) -> impl Iterator<Item = &str> {
                self.graph.ledger.sections.rigs.assets().own.keys().map(|key| key.as_str())
            }

            /// Removes an asset that this file embeds, and says whether there was one.
            pub fn remove_embedded(&mut self, key: &str) -> bool {
                self.graph.remove_embedded(key)
            }
        }
    };
}

pub(crate) use asset_api;
