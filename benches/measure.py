"""Times whole processes with hyperfine and prints a Markdown table. Start it with benches/run."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import workloads

SCRATCH = Path(sys.argv[1])


def median_ms(command: str, project: Path, *options: str, runs: int = 30) -> float:
    results = SCRATCH / "hyperfine.json"
    subprocess.run(
        ["hyperfine", "--shell=none", "--style=none", f"--warmup={runs // 10}", f"--runs={runs}",
         "--export-json", results, *options, command],
        cwd=project, check=True, stderr=subprocess.DEVNULL)
    return json.loads(results.read_text())["results"][0]["median"] * 1000


def peak_mb(command: str, project: Path) -> float:
    median_ms(command, project, runs=1)
    return json.loads((SCRATCH / "hyperfine.json").read_text())["results"][0]["memory_usage_byte"][0] / 1e6


def row(work: str, ours: float, reference: str, theirs: float) -> None:
    ratio = f"{theirs / ours:.1f} times faster" if theirs > ours else f"{ours / theirs:.1f} times its time"
    print(f"| {work} | {ours:.1f} ms | {reference} | {theirs:.1f} ms | {ratio} |", flush=True)


def install() -> None:
    project = workloads.repository(SCRATCH / "install")
    empty = ("--prepare", "git clean -qfdx")
    peer = median_ms("cc-sdd --codex-skills --yes", project, *empty)
    row("`install --target codex`", median_ms("cf-gen install --target codex", project, *empty), "cc-sdd install", peer)
    workloads.cf_gen(project, "install", "--target", workloads.ALL_TARGETS)
    row("`generate --check`, all targets", median_ms("cf-gen generate --check", project), "cc-sdd install", peer)


def lint() -> None:
    few = workloads.skills(SCRATCH / "few", 200, "job")
    ours = median_ms("cf-gen lint", few)
    row("`lint`, 200 skills", ours, "agnix", median_ms("agnix .", few, "--ignore-failure", runs=10))
    kiro = workloads.skills(SCRATCH / "kiro", 200, "kiro-job")
    peer = median_ms("agnix .", kiro, "--ignore-failure", runs=10)
    row("`lint`, 200 `kiro-*` skills (policy rules apply)", median_ms("cf-gen lint", kiro), "agnix", peer)
    many = workloads.skills(SCRATCH / "many", 2000, "job")
    ours_many = median_ms("cf-gen lint", many, runs=10)
    row(f"`lint`, 2,000 skills ({peak_mb('cf-gen lint', many):.0f} MB at peak)", ours_many, "200 skills", ours)
    files = shlex.join(str(path.relative_to(many)) for path in many.glob(".claude/skills/*/SKILL.md"))
    row("`lint`, 2,000 skills", ours_many, "`cat` of the files", median_ms(f"cat {files}", many, runs=10))


def spec() -> None:
    small, large = (workloads.plan(SCRATCH / f"spec{tasks}", tasks) for tasks in (500, 5000))
    for command in ("lint .kiro/specs", "work next big"):
        times = [median_ms(f"cf-gen {command}", project, runs=10) for project in (large, small)]
        row(f"`{command}`, 5,000 tasks", times[0], "500 tasks", times[1])


def hook() -> None:
    def time_edit(work: str, project: Path) -> None:
        edit = workloads.hook_payload(project, "Write", {"file_path": str(project / "src/part1/a.py"), "content": ""})
        times = [median_ms(command, project, "--input", str(edit), runs=1000) for command in ("cf-gen hook claude", "/bin/true")]
        row(work, times[0], "`/bin/true`", times[1])

    idle = workloads.repository(SCRATCH / "idle")
    workloads.cf_gen(idle, "install", "--target", "claude", "--hooks")
    time_edit("`hook`, no active feature", idle)

    busy = workloads.plan(SCRATCH / "busy", 500)
    claim = "cf-gen work claim big 1 --worker w1"
    ask = lambda payload: subprocess.check_output(["cf-gen", "hook", "claude"], cwd=busy, input=payload.read_bytes())
    ask(workloads.hook_payload(busy, "Bash", {"command": claim}))
    workloads.cf_gen(busy, *claim.split()[1:])
    stray = workloads.hook_payload(busy, "Write", {"file_path": str(busy / "src/part2/a.py"), "content": ""})
    assert b"deny" in ask(stray), "the worker is not bound to its claim, so the timing would mean nothing"
    time_edit("`hook`, a live claim in 500 tasks", busy)


print("| Work | cf-gen | Against | Its time | Result |\n|---|---|---|---|---|")
for group in (install, lint, spec, hook):
    if group.__name__ in sys.argv[2:] or not sys.argv[2:]:
        group()
