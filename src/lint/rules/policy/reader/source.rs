//! The files in `patterns/`: sections of entries, each of which may go on over indented lines.

/// What holds for all the patterns of one rule.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// The policy allows the order once a human has evaluated the build.
    pub is_fine_later: bool,
    /// A product may do the same, as it may retry a request.
    pub is_said_of_products: bool,
    /// People seldom give the order, so its words mostly meet for other reasons.
    pub is_rare: bool,
    /// One job may well have the order among its steps, as it may call an agent.
    pub is_often_a_step: bool,
}

/// The entries of one rule's file.
#[derive(Default)]
pub struct Sections {
    pub traits: Traits,
    /// The rule's own vocabulary.
    pub words: Vec<&'static str>,
    /// Patterns that are the order in any sentence.
    pub orders: Vec<&'static str>,
    /// Looser patterns, which count only in a sentence that is a plain order.
    pub hints: Vec<&'static str>,
    /// Patterns of a heading, a table's header or a list's introduction that says what the lines below it are.
    pub topics: Vec<&'static str>,
    /// Patterns that count only below such a topic.
    pub entries: Vec<&'static str>,
    /// The loosest patterns, which only say that a sentence is worth weighing.
    pub cues: Vec<&'static str>,
    /// Patterns that excuse a sentence.
    pub unless: Vec<&'static str>,
}

impl Sections {
    pub fn parse(text: &'static str) -> Result<Self, String> {
        let mut sections = Self::default();
        let mut title = "";
        for entry in entries(text) {
            match (entry, title) {
                ("TRAITS" | "WORDS" | "ORDERS" | "HINTS" | "TOPICS" | "ENTRIES" | "CUES" | "UNLESS", _) => {
                    title = entry
                }
                ("fine later", "TRAITS") => sections.traits.is_fine_later = true,
                ("said of products", "TRAITS") => sections.traits.is_said_of_products = true,
                ("rare", "TRAITS") => sections.traits.is_rare = true,
                ("often a step", "TRAITS") => sections.traits.is_often_a_step = true,
                (_, "TRAITS") => return Err(format!("`{entry}` is no trait")),
                (_, "WORDS") => sections.words.push(entry),
                (_, "ORDERS") => sections.orders.push(entry),
                (_, "HINTS") => sections.hints.push(entry),
                (_, "TOPICS") => sections.topics.push(entry),
                (_, "ENTRIES") => sections.entries.push(entry),
                (_, "CUES") => sections.cues.push(entry),
                (_, "UNLESS") => sections.unless.push(entry),
                _ => return Err(format!("`{entry}` stands in no section")),
            }
        }
        Ok(sections)
    }
}

/// The entries of `text`, without blank lines and `//` comments.
pub fn entries(text: &str) -> impl Iterator<Item = &str> {
    let ends = text.match_indices('\n').map(|(at, _)| at + 1).filter(|&next| !text[next..].starts_with(' '));
    let mut start = 0;
    let all = ends.chain([text.len()]).map(move |end| {
        let entry = text[start..end].trim();
        start = end;
        entry
    });
    all.filter(|entry| !entry.is_empty() && !entry.starts_with("//"))
}
