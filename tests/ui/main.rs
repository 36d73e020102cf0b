//! Programs that must not compile, each beside the errors that its author sees.
//!
//! After changing a message, run `TRYBUILD=overwrite cargo test --test ui` and read the diff.

#[test]
fn each_mistake_gets_its_message() {
    trybuild::TestCases::new().compile_fail("tests/ui/*/*.rs");
}
