//! The public methods that load and save a `Scene` or a `Document`.

macro_rules! file_api {
    ($ty:ident, $kind:ident) => {
        const _: () = {
            use std::io::{Read, Write};
            use std::path::Path;

            use $crate::base::error::{Error, Result};
            use $crate::format::{Format, LoadOptions, Reading, SaveOptions};
            use $crate::io::{Job, SaveReport, load};

            /// # Loading
            ///
            /// A load fails with every problem that the file has. One that succeeds leaves what it had to
            /// say in [`warnings`](Self::warnings).
            impl $ty {
                /// Reads a file. Its content, not its name, says which format it is in.
                ///
                /// # Errors
                ///
                /// If the file cannot be read, which [`Error::io_error`](crate::Error::io_error) shows, and
                /// otherwise as [`from_bytes`](Self::from_bytes).
                pub fn load(path: impl AsRef<Path>) -> Result<Self> {
                    Self::load_with(path, &LoadOptions::new())
                }

                /// As [`load`](Self::load), with options.
                pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self> {
                    load::file(path.as_ref(), options, load::$kind)
                        .map(|loaded| Self::of_loaded(loaded, options))
                }

                /// Reads the text format.
                ///
                /// # Errors
                ///
                /// As [`from_bytes`](Self::from_bytes).
                pub fn from_json(text: &str) -> Result<Self> {
                    Self::from_json_with(text, &LoadOptions::new())
                }

                /// As [`from_json`](Self::from_json), with options.
                pub fn from_json_with(text: &str, options: &LoadOptions) -> Result<Self> {
                    load::text(text, options, load::$kind)
                        .map(|loaded| Self::of_loaded(loaded, options))
                }

                /// Reads the content of a file, in any format.
                ///
                /// # Errors
                ///
                /// If it is malformed, in a newer format or beyond the [`Limits`](crate::Limits). For a
                /// [`Scene`](crate::Scene), also if a component does not migrate or decode, or a prefab cannot be loaded.
                pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
                    Self::from_bytes_with(bytes, &LoadOptions::new())
                }

                /// As [`from_bytes`](Self::from_bytes), with options.
                pub fn from_bytes_with(bytes: &[u8], options: &LoadOptions) -> Result<Self> {
                    load::bytes(bytes, &Reading::new(options, &options.home(None)), load::$kind)
                        .map(|loaded| Self::of_loaded(loaded, options))
                }

                /// Reads a stream to its end, in any format.
                ///
                /// # Errors
                ///
                /// If the stream fails, and otherwise as [`from_bytes`](Self::from_bytes).
                pub fn read_from(stream: impl Read, options: &LoadOptions) -> Result<Self> {
                    Self::from_bytes_with(&load::read_stream(stream, &options.limits)?, options)
                }
            }

            /// # Saving
            ///
            /// The same content always gives the same bytes. A save fails, and writes nothing, if the
            /// result would not load.
            impl $ty {
                /// Writes a file: text if its name ends in `.json`, binary if in `.bin`.
                ///
                /// The file is replaced atomically and durably. After a failure, a full disk or a kill, it
                /// is whole: old or new.
                ///
                /// # Errors
                ///
                /// If the name has another ending, the file cannot be written or is a prefab or a model that the
                /// scene needs, and otherwise as [`to_json`](Self::to_json).
                pub fn save(&self, path: impl AsRef<Path>) -> Result<SaveReport> {
                    self.save_with(path, &SaveOptions::new())
                }

                /// As [`save`](Self::save), with options.
                pub fn save_with(
                    &self,
                    path: impl AsRef<Path>,
                    options: &SaveOptions,
                ) -> Result<SaveReport> {
                    let path = path.as_ref();
                    Job::$kind(&self.graph, options)?.file(path).inspect(|_| self.note_save(path))
                }

                /// Writes the text format.
                ///
                /// # Errors
                ///
                /// If the result would be beyond the [`Limits`](crate::Limits), or a component's type is not
                /// registered, or its validator or a codec refuses it.
                pub fn to_json(&self) -> Result<String> {
                    self.to_json_with(&SaveOptions::new()).map(|(text, _)| text)
                }

                /// As [`to_json`](Self::to_json), with options and the save's warnings.
                pub fn to_json_with(&self, options: &SaveOptions) -> Result<(String, SaveReport)> {
                    Job::$kind(&self.graph, options)?
                        .text()
                        .inspect(|(text, _)| self.note_encoding(text.as_bytes()))
                }

                /// Writes the binary format.
                ///
                /// # Errors
                ///
                /// As [`to_json`](Self::to_json).
                pub fn to_bytes(&self) -> Result<Vec<u8>> {
                    self.to_bytes_with(&SaveOptions::new()).map(|(bytes, _)| bytes)
                }

                /// As [`to_bytes`](Self::to_bytes), with options and the save's warnings.
                pub fn to_bytes_with(
                    &self,
                    options: &SaveOptions,
                ) -> Result<(Vec<u8>, SaveReport)> {
                    Job::$kind(&self.graph, options)?
                        .binary()
                        .inspect(|(bytes, _)| self.note_encoding(bytes))
                }

                /// Writes to a stream and flushes it: binary, unless the options name a
                /// [format](SaveOptions::format). The stream gets nothing unless the content can be saved.
                ///
                /// # Errors
                ///
                /// If the stream fails, and otherwise as [`to_json`](Self::to_json).
                pub fn write_to(
                    &self,
                    mut stream: impl Write,
                    options: &SaveOptions,
                ) -> Result<SaveReport> {
                    let (bytes, report) = match options.format {
                        Some(Format::Text) => {
                            self.to_json_with(options).map(|(text, it)| (text.into_bytes(), it))?
                        }
                        _ => self.to_bytes_with(options)?,
                    };
                    let written = stream.write_all(&bytes).and_then(|()| stream.flush());
                    written.map(|()| report).map_err(|error| Error::io("write the stream", error))
                }
            }
        };
    };
}

pub(crate) use file_api;
