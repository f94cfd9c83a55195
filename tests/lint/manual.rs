//! `cf-gen explain`, and the page that is made from the same text.

use super::*;
use crate::support::assert_committed;

#[test]
fn explains_a_rule_a_family_or_all() {
    let project = Project::bare();
    project.run("explain Skill/Name").succeeds().says("skill/name (error)").says("1 to 64");
    project.run("explain safety").succeeds().says("safety/secret").never_says("skill/name");
    project.run("explain skill/nmae").exits(2).says("did you mean `skill/name`");
    let list = project.run("explain").succeeds().stdout;
    let ids: Vec<_> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(ids.iter().collect::<std::collections::BTreeSet<_>>().len(), ids.len(), "an id is used twice");
}

#[test]
fn the_rules_page_is_current() {
    assert_committed("docs/rules.md", &Project::bare().run("explain --markdown").succeeds().stdout);
}
