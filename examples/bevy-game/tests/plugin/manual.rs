//! The five lines are no program, so they are held to the one that is compiled.

#[test]
fn the_five_lines_are_those_of_the_whole_app() {
    let page = include_str!("../../../../docs/bevy.md");
    let app = page.split("```rust,no_run").nth(1).unwrap().split("```").next().unwrap();
    for text in [page, include_str!("../../../../README.md")] {
        let lines = text.split("```rust,ignore").nth(1).unwrap().split("```").next().unwrap();
        let missing = Vec::from_iter(lines.trim().lines().map(|line| !app.contains(line)));
        assert_eq!(missing, [false; 5], "{lines}");
    }
}
