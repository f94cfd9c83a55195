//! `work next`: one packet, with all that its worker needs and nothing else.

use super::claim::ungranted;
use crate::error::{Result, counted};
use crate::flow::board::Standing;
use crate::flow::stage::Step;
use crate::flow::state::{History, lineage};
use crate::flow::{Board, Reply, Stage, some_of};
use crate::policy::{Assignment, Effort, Tier};
use crate::spec::{Requirements, Task, TaskField};

/// These bound what agents have recorded. The spec's own text is never cut.
const SHOWN_ATTEMPTS: usize = 6;
const ATTEMPT_CHARS: usize = 200;
const FACT_CHARS: usize = 400;
const OWN_FACT_BYTES: usize = 1200;
const OTHER_FACT_BYTES: usize = 450;
const NOTES_BYTES: usize = 300;

/// The packet `id`; else the first that is ready for `tier`, or why there is none.
pub fn next(board: &Board, tier: Option<Assignment>, id: Option<&str>) -> Result<Reply> {
    if let Some(id) = id {
        return offer(board, board.packet(id)?, tier);
    }
    // A draft is shown its first packet, with the warning that it cannot be claimed yet.
    if board.flow.stage != Stage::Draft {
        board.require_frozen()?;
        if let Err(refusal) = board.stage_after(Step::Claim, "a claim") {
            return Ok(Reply::new(format!("No packet is ready: {refusal}."), board.next_step()));
        }
    }
    let order = board.order();
    let mut why_not = Vec::new();
    for packet in order.wanted() {
        let standing = order.standing(packet);
        if !matches!(standing, Standing::Ready) {
            why_not.extend(board.obstacle(packet, &standing).map(|obstacle| obstacle.cause));
            continue;
        }
        match board.tier(packet)?.zip(tier) {
            Some((own, asked)) if own.tier != asked.tier => why_not.push(format!("{} is for {own}", packet.id)),
            _ => return offer(board, packet, tier),
        }
    }
    let mut said = match (why_not.is_empty(), board.plan.total()) {
        (true, 0) => "No packet is ready: tasks.md has no numbered checkbox tasks.".to_owned(),
        (true, _) => "No packet is ready: none is left to do in this stage.".to_owned(),
        (false, _) => format!("No packet is ready{}:", tier.map(|it| format!(" for {}", it.tier)).unwrap_or_default()),
    };
    said.extend(why_not.iter().take(5).map(|why| format!("\n- {why}")));
    said.extend((why_not.len() > 5).then(|| format!("\n- and {} more", why_not.len() - 5)));
    let left = some_of(board.open_packets().filter(|packet| order.was_left_open(packet)).map(|packet| &packet.id));
    said.extend((!left.is_empty()).then(|| format!("\nLeft open at the gate, and still to be had with --id: {left}")));
    Ok(Reply::new(said, board.next_step()))
}

fn offer(board: &Board, packet: &Task, asked: Option<Assignment>) -> Result<Reply> {
    let (id, own) = (&packet.id, board.tier(packet)?);
    let planned = own.or(asked).unwrap_or(Assignment { tier: Tier::Terra, effort: None });
    let lowered = ungranted(board, packet, planned).map(|refusal| format!("{refusal}, so it is offered at high"));
    let tier = if lowered.is_some() { Assignment { effort: Some(Effort::High), ..planned } } else { planned };
    let mut page = Page(format!("# Packet {id} of {}: {}\n", board.feature.name, packet.title));
    page.task(board, packet);
    page.field("Writes", &board.writes(packet)?.map_or("not limited; it runs alone".to_owned(), |it| it.to_string()));
    page.field("Tier", &own.map_or("any".to_owned(), |_| tier.to_string()));
    if matches!(board.flow.stage, Stage::Validation | Stage::Hardening) {
        page.field("Stage", &format!("B ({})", board.flow.stage));
    }
    page.agents(board, tier);
    page.criteria(board, packet)?;
    page.history(board, packet);
    let refusal = board.require_frozen().and_then(|()| board.stage_after(Step::Claim, "a claim")).err();
    let refusal = refusal.or_else(|| board.obstacle(packet, &board.order().standing(packet)));
    let warning = refusal.map(|refusal| {
        format!("{id} cannot be claimed now: {refusal}; {}", refusal.help.as_deref().unwrap_or_default())
    });
    let tier_flag = if own == Some(tier) { String::new() } else { format!(" --tier {tier}") };
    let claim = board.command("work claim", &format!("{id} --worker NAME{tier_flag}"));
    let warning = warning.or_else(|| board.is_at_cap().then(|| board.cap_reached()));
    Ok(Reply::new(page.0, claim).warning(warning).warning(lowered))
}

struct Page(String);

impl Page {
    fn field(&mut self, name: &str, value: &str) {
        self.0 += &format!("{name}: {}\n", value.replace('\n', "\n  "));
    }

    fn list(&mut self, name: &str, items: impl IntoIterator<Item = String>) {
        let items: String = items.into_iter().map(|item| format!("- {}\n", item.replace('\n', "\n  "))).collect();
        if !items.is_empty() {
            self.0 += &format!("{name}:\n{items}");
        }
    }

    fn task(&mut self, board: &Board, packet: &Task) {
        for task in board.plan.lineage(packet) {
            if task.index != packet.index {
                self.field(&format!("Part of {}", task.id), &task.title);
            }
            self.0.extend((!task.body.is_empty()).then(|| format!("{}\n", task.body)));
        }
        for field in TaskField::required().chain([TaskField::Context]) {
            board.plan.field(packet, field).into_iter().for_each(|value| self.field(field.as_str(), &value.text));
        }
        self.field("Spec", board.feature.path.as_str());
    }

    fn agents(&mut self, board: &Board, tier: Assignment) {
        let settings = &board.project.settings;
        let on_hosts = settings.targets.iter().filter_map(|&target| {
            let model = settings.model(target, tier)?;
            let parts = [model.model, model.effort.map(|effort| format!("effort {effort}"))];
            let parts: String = parts.into_iter().flatten().map(|part| format!(", {part}")).collect();
            Some((format!("Agent ({target})"), format!("{}{parts}", settings.worker_name(target, tier))))
        });
        let mut agents: Vec<(String, String)> = on_hosts.collect();
        if settings.targets.is_empty() {
            let effort = tier.effort.unwrap_or(Effort::Medium);
            agents.push(("Agent".to_owned(), format!("{}, effort {effort}", tier.tier.worker())));
        }
        agents.iter().for_each(|(name, value)| self.field(name, value));
    }

    fn criteria(&mut self, board: &Board, packet: &Task) -> Result<()> {
        let (requirements, citations) = (Requirements::parse(&board.requirements()?), board.plan.citations(packet));
        let quoted = requirements.cited(citations).into_iter().map(|it| format!("{} {}", it.id, it.text));
        let unknown = citations.iter().filter(|reference| requirements.cited([*reference]).is_empty());
        self.list(
            "Requirements",
            quoted.chain(unknown.map(|it| format!("{} (not found in the requirements)", it.text))),
        );
        if citations.is_empty() {
            let prose = board.plan.field(packet, TaskField::Requirements);
            prose.into_iter().for_each(|value| self.field("Requirements", &value.text));
        }
        Ok(())
    }

    /// Also of the tasks that the packet was split from.
    fn history(&mut self, board: &Board, packet: &Task) {
        let mut own: Vec<&History> = lineage(&packet.id).filter_map(|id| board.history(id)).collect();
        own.reverse();
        let facts = own.iter().flat_map(|history| &history.facts).rev().map(|fact| clipped(fact, FACT_CHARS));
        let facts = within(OWN_FACT_BYTES, facts).chain(within(OTHER_FACT_BYTES, facts_of_others(board, packet)));
        self.list("Known facts", facts);
        let attempts: Vec<_> = own.iter().flat_map(|history| &history.attempts).collect();
        let (older, shown) = attempts.split_at(attempts.len().saturating_sub(SHOWN_ATTEMPTS));
        let older = (!older.is_empty()).then(|| format!("{}, in flow.json", counted(older.len(), "earlier one")));
        let shown = shown.iter().map(|it| clipped(&format!("{}: {}", it.failure, it.tried), ATTEMPT_CHARS));
        self.list("Failed attempts", older.into_iter().chain(shown));
        if let Some(reopen) = own.iter().flat_map(|history| &history.reopens).last() {
            self.field(&format!("Was stopped ({})", reopen.after.cause), &clipped(&reopen.after.reason, FACT_CHARS));
            self.field(&format!("Reopened as {}", reopen.class), &reopen.reason);
        }
        if let Some(reviews) = board.history(&packet.id).map(|it| it.reviews).filter(|it| it.rejected_in_a_row > 0) {
            self.field("Rejected reviews in a row", &reviews.rejected_in_a_row.to_string());
        }
        let findings = board.history(&packet.id).into_iter().flat_map(|history| &history.findings);
        self.list("Findings to fix", within(OWN_FACT_BYTES, findings.map(|finding| clipped(finding, FACT_CHARS))));
        match board.plan.notes.len() {
            0 => {}
            1..=NOTES_BYTES => self.0 += &format!("Implementation Notes:\n{}\n", board.plan.notes),
            _ => self.field("Implementation Notes", "see that section of tasks.md"),
        }
    }
}

/// Those of the packets that it names in `_Depends:_`, then of its Work Item, then of the nearest before it.
fn facts_of_others(board: &Board, packet: &Task) -> impl Iterator<Item = String> {
    let plan = &board.plan;
    let named: Vec<_> = plan.lineage(packet).flat_map(|task| &task.depends).filter_map(|it| plan.named(it)).collect();
    let others = plan.packets().filter(|other| other.id != packet.id);
    let mut known: Vec<_> = others.filter_map(|other| Some((other, board.history(&other.id)?))).collect();
    // What a rejected build found out may be the very thing that is wrong with it.
    known.retain(|(_, history)| history.reviews.rejected_in_a_row == 0);
    known.sort_by_cached_key(|(other, _)| {
        let is_named = plan.lineage(other).any(|task| named.iter().any(|range| range.contains(&task.index)));
        let is_sibling = board.work_item(other).index == board.work_item(packet).index;
        (!is_named, !is_sibling, other.index.abs_diff(packet.index))
    });
    known.into_iter().flat_map(|(other, history)| {
        history.facts.iter().map(|fact| format!("({}) {}", other.id, clipped(fact, ATTEMPT_CHARS)))
    })
}

/// The first of `facts` that fit, and a count of the rest.
fn within(mut bytes: usize, facts: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let (shown, left): (Vec<_>, Vec<_>) = facts.partition(|fact| {
        let fits = bytes > 0;
        bytes = bytes.saturating_sub(fact.len());
        fits
    });
    shown.into_iter().chain((!left.is_empty()).then(|| format!("{} more, in flow.json", left.len())))
}

fn clipped(text: &str, chars: usize) -> String {
    text.char_indices().nth(chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
