//! The `safety` family.

use super::*;

/// Joined at run time, so that no scanner takes this file for a leak.
const RANDOM: &str = concat!("q7Lm2Xv9Rt4Bn8Kd", "3Wz6Hy1Pc5Fs0Ja7Ge2U");

#[test]
fn secrets_are_found_and_never_shown() {
    let project = Project::bare();
    assert_cases(
        &project,
        "AGENTS.md",
        &[
            (format!("token: ghp_{RANDOM}"), "error safety/secret 1"),
            (format!("-----BEGIN RSA PRIVATE {}-----\n{RANDOM}\n", "KEY"), "error safety/secret 1"),
            (format!("API_KEY=\"{RANDOM}\""), "warning safety/secret 1"),
            (format!("SUPABASE_KEY=sb_publishable_{RANDOM}"), ""),
            (format!("Use ghp_{} or sk-your-key-goes-here-1234 for task-{RANDOM}.", "x".repeat(36)), ""),
            ("Set API_KEY=$OPENAI_API_KEY, and token: AuthenticationTokenProvider.".into(), ""),
        ],
    );
    // Other findings quote the same line, or the secret itself.
    project.write(CODEX_SKILL, skill(&format!("sk-ant-{RANDOM}"), &format!("Use {{{{MODEL}}}} with ghp_{RANDOM}.")));
    for format in ["text", "json", "sarif", "github"] {
        project.run(&format!("lint --format {format}")).exits(1).says("a GitHub token").never_says(&RANDOM[..8]);
    }
}

#[test]
fn no_part_of_a_secret_in_several_parts_is_shown() {
    let (first, second) = RANDOM.split_at(22);
    for line in [
        format!("\"-----BEGIN PRIVATE {}-----\\n{first}\\n{second}\\n\"", "KEY"),
        format!("Bearer {first}{first}.{second}"),
        format!("ghp_{first}{first}:{second}"),
    ] {
        Project::bare().write("AGENTS.md", line).run("lint").says("safety/secret").never_says(&second[..6]);
    }
}

#[test]
fn invisible_characters() {
    let project = Project::bare();
    assert_cases(
        &project,
        "AGENTS.md",
        &[
            ("a\u{200b}b", "warning safety/invisible 1"),
            ("ok\nok\u{e0068}\u{e0069}", "error safety/invisible 2"),
            (
                "👩\u{200d}💻 می\u{200c}رود 葛\u{e0100} 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f} — ！",
                "",
            ),
        ],
    );
    let run = project.write("AGENTS.md", "説明\u{202e}txt\x1b[2J").run("lint");
    run.exits(1).says("AGENTS.md:1:3").says("<U+202E>txt<U+001B>").never_says("\u{202e}");
}

#[test]
fn home_folders() {
    assert_cases(
        &Project::bare(),
        "AGENTS.md",
        &[
            ("Read /Users/mkato/notes.md", "warning safety/home-path 1"),
            ("Read `C:\\Users\\mkato\\notes.md`", "warning safety/home-path 1"),
            ("cd /Users/mkato", "warning safety/home-path 1"),
            ("Open the page /home/feed", ""),
            ("Read ~/a, /home/user/a, /home/$USER/a, src/home/views/a and https://example.com/home/news/a", ""),
        ],
    );
}
