# The tables that prompts show, `lint` checks and the flow enforces.

routing:
  - {work: A mechanical edit, tier: luna-low or luna-medium}
  - {work: "Clear, local work", tier: "luna-medium, or luna-high if highly coupled"}
  - {work: A clear slice across a module, tier: "terra-medium, or terra-high if highly coupled"}
  - {work: "Unclear or cross-cutting work, like packetising itself,", tier: sol-medium or sol-high}

remedies:
  PACKET_TOO_LARGE: split the packet
  PACKET_TOO_SMALL: merge it with work that shares its context
  MISSING_CONTEXT: add the missing facts or files
  DIRECTION_UNCLEAR: have Sol settle cause and direction
  IMPLEMENTATION_COMPLEX: raise the effort or the tier
  SPEC_CONFLICT: stop and ask the human
  OUT_OF_SCOPE: defer it

feedback:
  REQUIRED_FIX: affects the direction or the usefulness of this build
  SPEC_CHANGE: needs the requirements to change
  DEFERRED: is not needed now
  NICE_TO_HAVE: may be weighed at the very end

xhigh:
  - {id: direction, text: Sol has settled cause and direction}
  - {id: evidence, text: the evidence still supports them}
  - {id: high-tried, text: high was tried}
  - {id: not-refuted, text: its failure did not refute them}
  - {id: complexity, text: what remains is implementation complexity}
  - {id: benefit, text: there is a concrete reason that more reasoning will help}

gate:
  - {id: starts, proof: checked, text: The build starts}
  - {id: main-flow, proof: checked, text: The main flow runs end to end}
  - {id: real-path, proof: stated, text: That flow takes the real processing path}
  - {id: real-io, proof: stated, text: The storage and external I/O it needs are real}
  - {id: mocks, proof: checked, text: "Every mock, stub, fake, fixed value and fallback is disclosed"}
  - {id: criteria, proof: stated, text: The main acceptance criteria hold}
  - {id: operable, proof: stated, text: A user can operate it}
  - {id: no-critical-bug, proof: stated, text: No critical bug hinders evaluation}
  - {id: tests, proof: stated, text: The completion tests pass}
  - {id: quickstart, proof: checked, text: The Quick-Start exists}
  - {id: sample-data, proof: checked, text: Sample data exists}
  - {id: startup-tried, proof: checked, text: The start-up steps were really tried}
  - {id: quick-to-evaluate, proof: checked, text: "Evaluation can begin in about {minutes} minutes"}
  - {id: deferred, proof: checked, text: What is left is listed as deferred}

events:
  - AGENT_SPAWN
  - PACKET_CREATE
  - WORK_CLAIM
  - WORK_DONE
  - WORK_BLOCKED
  - REPACKAGE
  - TEST_RUN
  - TEST_FAIL
  - DEBUG_ATTEMPT
  - REVIEW_REJECT
  - ESCALATE
  - FIRST_EVALUATABLE_BUILD

records:
  - name: PROTOTYPE_REQUIRED
    kind: record
    fields: [Subject, What to judge on seeing it, Provisional decision]
  - name: SPEC_ESCALATION
    kind: record
    fields: [Requirement, Problem, Why work cannot go on, Smallest change, Effect of not changing]
  - name: DEFERRED
    kind: record
    fields: [What, Why noticed, Why not needed now, Option for later]
  - name: DEBUG_ESCALATION
    kind: record
    fields: [Symptom, Hypotheses tried, Evidence, Root-cause candidates, The one thing to check next, Whether scope must grow]
  - name: NEW_SCOPE_CANDIDATE
    kind: record
    fields: [What, Why it seems needed, {name: In the requirements, values: ["YES", "NO"]}]
  - name: HARDENING_ITEM
    kind: record
    fields: [Risk, Probability, Impact, Mitigation, Why now]
  - name: REPACKAGE_REQUEST
    kind: record
    fields: [Packet, Problem, Why current boundary/context is insufficient, Suggested split/merge/context addition]
  - name: DUPLICATE_JUSTIFICATION
    kind: record
    fields: [Existing Work, Why independent duplication is valuable, What will be kept independent]
  - name: CLAIM_REQUEST
    kind: record
    fields: [Work Item, Assignment, Reason, Expected Output, Write Scope]
  - name: RESULT
    kind: record
    fields:
      - Work Item
      - {name: Status, values: [DONE, BLOCKED, UNRESOLVED]}
      - Verified Facts
      - Artifacts / Changes
      - Failed Attempts
      - Remaining Blocker
      - Suggested Next Work
  - name: Stopped work
    kind: entry
    fields: [Tried, Verified, Failed, Missing, Best Next Action]
  - name: Work Board
    kind: entry
    fields:
      - Packet
      - {name: State, values: [OPEN, CLAIMED, BLOCKED, UNRESOLVED, DONE, DEFERRED]}
      - Parent Work Item
      - Priority
      - Target Tier
      - Goal
      - Owner
      - Write Scope
      - Known Facts
      - Blocked By
  - name: Task
    kind: entry
    fields: [Goal, Acceptance Criteria, Boundary, Out of Scope, Required Tests, Stop Conditions, Escalation Conditions]
  - name: Deferred Ledger
    kind: entry
    fields: [Type, Found in, Description, Why deferred, User impact, Suggested timing]
  - name: run_metrics
    kind: entry
    fields:
      [workflow, result, elapsed_sec, first_evaluatable_build_sec, agents_spawned, packets_created,
       packets_one_shot_done, repackages, retries, files_read, files_changed, commands_run, tests_run, review_rounds,
       duplicate_work_detected, escalations]
  - name: packet_metrics
    kind: entry
    fields:
      [work_item, packet, target_tier, result, one_shot, repackage_count, retry_count, files_read, files_changed,
       tests_run, failure_class]

  - name: REVIEW PACKET
    kind: document
    fields:
      - Approved Requirements
      - Acceptance Criteria
      - Relevant Diff / Final Files
      - Test / Execution Evidence
      - Known Limitations
      - Evaluator Quick-Start
  - name: EVALUATOR QUICK START
    kind: document
    fields: [Start, Prerequisites, Sample data, Try first, What to judge, Known gaps, Mocks / Stubs / Fakes, How to stop]
  - name: PHASE HANDOFF
    kind: document
    fields:
      - Approved Requirements
      - Implemented
      - Verified
      - Major End-to-End Flow
      - Known Limitations
      - Deferred
      - Mocks / Stubs / Fakes
      - Human Evaluation Focus
      - Do NOT Assume
      - Current Build / Entry Point

  - name: Status Report
    kind: block
    fields:
      - {name: STATUS, values: [READY_FOR_REVIEW, BLOCKED, NEEDS_CONTEXT]}
      - TASK
      - TASK_BRIEF
      - FILES_CHANGED
      - REQUIREMENTS_CHECKED
      - DESIGN_CHECKED
      - RED_PHASE_OUTPUT
      - TESTS_RUN
      - CONCERNS
      - BLOCKER
      - BLOCKER_REMEDIATION
      - MISSING
      - EVIDENCE
  - name: Review Verdict
    kind: block
    fields: [{name: VERDICT, values: [APPROVED, REJECTED]}, TASK, MECHANICAL_RESULTS, FINDINGS, REMEDIATION, SUMMARY]
  - name: Debug Report
    kind: block
    fields:
      - ROOT_CAUSE
      - name: CATEGORY
        values:
          - MISSING_DEPENDENCY
          - RUNTIME_MISMATCH
          - MODULE_FORMAT
          - NATIVE_ABI
          - CONFIG_GAP
          - LOGIC_ERROR
          - SPEC_CONFLICT
          - EXTERNAL_DEPENDENCY
          - TASK_ORDERING_PROBLEM
          - TASK_DECOMPOSITION_PROBLEM
      - FIX_PLAN
      - VERIFICATION
      - {name: NEXT_ACTION, values: [RETRY_TASK, BLOCK_TASK, STOP_FOR_HUMAN]}
      - {name: CONFIDENCE, values: [HIGH, MEDIUM, LOW]}
      - NOTES
  - name: Verification Result
    kind: block
    fields:
      - {name: STATUS, values: [VERIFIED, NOT_VERIFIED, MANUAL_VERIFY_REQUIRED]}
      - {name: CLAIM_TYPE, values: [TASK, FIX, TEST_OR_BUILD, FEATURE_GO]}
      - CLAIM
      - EVIDENCE
      - GAPS
      - NOTES
  - name: Validation Report
    kind: block
    fields:
      - {name: DECISION, values: [GO, NO-GO, MANUAL_VERIFY_REQUIRED]}
      - MECHANICAL_RESULTS
      - INTEGRATION
      - COVERAGE
      - DESIGN
      - {name: OWNERSHIP, values: [LOCAL, UPSTREAM, UNCLEAR]}
      - UPSTREAM_SPEC
      - BLOCKED_TASKS
      - REMEDIATION
