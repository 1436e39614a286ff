#!/usr/bin/env python3
"""Checks that ENHSP's optimal cost equals ours, on problems exported from real runs.

Needs Java and `pip install up-enhsp`. Run: scripts/check_with_enhsp.py PATH/TO/ubaid [COUNT]
Half of the problems have plans of five steps or more.
"""

import importlib.util
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LONG = 5
SECONDS_ALLOWED = 300


def export(ubaid, folder, wants_long, chance):
    """Exports a random problem with a plan of the wanted length. Returns its command and plan."""
    while True:
        needs = ["hunger", "comfort"] if wants_long else ["hunger", "comfort", "thirst", "rest"]
        arguments = [
            "explain", chance.choice(["village", "paper"]),
            "--seed", str(chance.randrange(1000)),
            "--villager", str(chance.randrange(100)),
            "--day", str(chance.randint(1, 2)),
            "--at", f"{chance.randint(5, 18):02}:{chance.randrange(60):02}",
            "--need", chance.choice(needs),
        ]
        answer = subprocess.run([ubaid, *arguments, "--json", "--pddl", folder, "--force"], capture_output=True, text=True, check=True)
        plan = json.loads(answer.stdout)["plan"]
        if plan and (len(plan["steps"]) >= LONG) == wants_long:
            return " ".join(arguments), plan


def optimal_cost(jar, folder):
    command = ["java", "-jar", jar, "-o", f"{folder}/domain.pddl", "-f", f"{folder}/problem.pddl", "-planner", "opt-hrmax"]
    output = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS_ALLOWED).stdout
    found = re.search(r"Metric \(Search\):\s*([\d.]+)", output)
    return float(found[1]) if found else None


def main():
    ubaid, count = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 100
    jar = next(Path(importlib.util.find_spec("up_enhsp").origin).parent.rglob("enhsp.jar"))
    chance, failures, lengths = random.Random(1), 0, []
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            command, plan = export(ubaid, folder, number % 2 == 0, chance)
            theirs = optimal_cost(jar, folder)
            lengths.append(len(plan["steps"]))
            failures += theirs != plan["cost"]
            print("same" if theirs == plan["cost"] else "DIFFERENT", plan["cost"], theirs, f"{lengths[-1]} steps:", command, flush=True)
    print(f"{count - failures} of {count} agree; {sum(length >= LONG for length in lengths)} have {LONG} steps or more, up to {max(lengths)}")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
