//! The instruments. All of the benchmark's `unsafe` is here.

pub mod clock;
pub mod heap;
