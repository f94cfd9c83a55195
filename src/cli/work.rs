use super::Outcome;
use super::terminal::{self, BOLD, styled};
use crate::config::Project;
use crate::error::Result;
use crate::flow::claims::Roster;
use crate::flow::work::{self, Publication, Reopening, Request, Status, Verdict};
use crate::flow::{Board, Evidence, Note, Reply, WorkerName};
use crate::policy::{Assignment, FailureClass};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
struct Packet {
    /// The name of the spec's folder
    feature: String,
    /// The packet's number in tasks.md, such as 1.2
    id: String,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the next ready packet, with all that its worker needs
    Next {
        /// The name of the spec's folder
        feature: String,
        /// Only a packet that this tier may claim
        #[arg(long, value_name = "T")]
        tier: Option<Assignment>,
        /// Print this packet, ready or not
        #[arg(long)]
        id: Option<String>,
    },
    /// Take a packet
    Claim {
        #[command(flatten)]
        packet: Packet,
        /// Who takes it; `parent` may take any tier, and stands outside the cap
        #[arg(long, value_name = "NAME")]
        worker: WorkerName,
        /// luna, terra or sol, with an optional -EFFORT [default: the packet's tier]
        #[arg(long, value_name = "T")]
        tier: Option<Assignment>,
        /// Why a worker past the cap is worth its cost (parent only)
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<Note>,
    },
    /// Give a packet back, or free one whose worker is gone
    Release(Packet),
    /// Record a fix that failed; exits 1 when the breaker trips
    Fail {
        #[command(flatten)]
        packet: Packet,
        /// A short name for the failure, the same each time it comes back
        #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
        failure: Note,
        /// The hypothesis and the change
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        tried: Note,
    },
    /// Record a review; a rejection unticks the packet, and exits 1 at the limit
    Review {
        /// The name of the spec's folder
        feature: String,
        /// The packet [default: the whole feature]
        id: Option<String>,
        /// approved or rejected
        #[arg(long)]
        verdict: Verdict,
        /// A blocking finding, which the packet's next worker reads; may be repeated
        #[arg(long = "finding", value_name = "TEXT", allow_hyphen_values = true, requires = "id")]
        findings: Vec<Note>,
    },
    /// Check the write scope, tick the task and end the claim
    Publish {
        #[command(flatten)]
        packet: Packet,
        /// done, blocked, unresolved or deferred; all but done stop the packet
        #[arg(long)]
        status: Status,
        /// Something verified that later workers should know; may be repeated
        #[arg(long = "fact", value_name = "TEXT", allow_hyphen_values = true)]
        facts: Vec<Note>,
        /// Why the packet stops; with done, why changes outside its writes are accepted (parent only)
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<Note>,
    },
    /// Classify the failure of a stopped packet, and open it again
    Reopen {
        #[command(flatten)]
        packet: Packet,
        /// PACKET_TOO_LARGE, PACKET_TOO_SMALL, MISSING_CONTEXT, DIRECTION_UNCLEAR, IMPLEMENTATION_COMPLEX,
        /// SPEC_CONFLICT or OUT_OF_SCOPE
        #[arg(long)]
        class: FailureClass,
        /// What is different this time; the next worker reads it
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Note,
        /// The packet's tier from now on, over the one in tasks.md
        #[arg(long, value_name = "T")]
        tier: Option<Assignment>,
        /// For xhigh: what shows that a condition holds, by its id or number; repeat it for each
        #[arg(long, value_name = "KEY=TEXT")]
        evidence: Vec<Evidence>,
    },
}

pub fn run(args: Args) -> Result<Outcome> {
    let project = &project()?;
    show(match args.command {
        Command::Next { feature, tier, id } => work::next(&Board::open(project, &feature)?, tier, id.as_deref()),
        Command::Claim { packet, worker, tier, reason } => {
            work::claim(project, &packet.feature, &packet.id, &Request { worker, tier, reason })
        }
        Command::Release(packet) => work::release(project, &packet.feature, &packet.id),
        Command::Fail { packet, failure, tried } => work::fail(project, &packet.feature, &packet.id, &failure, &tried),
        Command::Review { feature, id, verdict, findings } => {
            work::review(project, &feature, id.as_deref(), verdict, &findings)
        }
        Command::Publish { packet, status, facts, reason } => {
            work::publish(project, &packet.feature, &packet.id, &Publication { status, facts, reason })
        }
        Command::Reopen { packet, class, reason, tier, evidence } => {
            work::reopen(project, &packet.feature, &packet.id, &Reopening { class, reason, tier, evidence })
        }
    }?)
}

/// For a command that may be the one to clear away a claim that a tick by hand has ended.
pub fn project() -> Result<Project> {
    let project = Project::current()?;
    Roster::load(&project)?.stray_ticks(&project).for_each(|(_, warning)| terminal::warn(warning));
    Ok(project)
}

/// Prints the reply of any of the flow's commands.
pub fn show(reply: Reply) -> Result<Outcome> {
    reply.warnings.iter().for_each(terminal::warn);
    terminal::print(format_args!("{}\n{} {}", reply.text.trim_end(), styled(BOLD, "Next:"), reply.next))?;
    Ok(Outcome::Fine)
}
