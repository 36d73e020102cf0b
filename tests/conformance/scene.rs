//! The model test on a `Scene`.

four_scene_conformance::__scene_suite!();
