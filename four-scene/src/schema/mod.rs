//! Descriptions of a registry's types, for use outside the program.

mod json_schema;
