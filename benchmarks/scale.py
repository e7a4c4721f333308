"""Time and peak memory of a build.

python benchmarks/scale.py SOURCE [BUILD OPTIONS]
python benchmarks/scale.py --generated 32000000     (that many tokens and ten times as many; one run, one epoch)
"""

import sys

from common import COMMAND, cost, generate, scratch
from semdrift_tui import open_study


def measure(arguments: list[object]) -> float:
    """Returns the seconds a token."""
    with scratch():
        spent = cost([*COMMAND, "build", *arguments, "--name", "measured"])
        tokens = sum(era.tokens or 0 for era in open_study("measured").manifest.eras)
    print(f"{tokens:,} tokens: {spent.seconds:.0f} s, {spent.megabytes:,.0f} MB at the peak", flush=True)
    return spent.seconds / tokens


def generated(tokens: int) -> float:
    with scratch() as folder:
        return measure([generate(folder / "corpus", 4, tokens, 50_000), "--set", "runs=1", "--set", "epochs=1"])


def main() -> None:
    match sys.argv[1:]:
        case ["--generated", tokens]:
            small, large = generated(int(tokens)), generated(10 * int(tokens))
            print(f"Time per token: {large / small:.2f}×")
        case [] | ["--help"]:
            print(__doc__)
        case arguments:
            measure([*arguments])


if __name__ == "__main__":
    main()
