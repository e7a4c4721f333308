"""Time, peak memory and disk of a build.

python benchmarks/scale.py SOURCE [BUILD OPTIONS]
python benchmarks/scale.py --generated 32000000     (that many tokens and ten times as many; one run, one epoch)
python benchmarks/scale.py --eras                   (200 eras, with 400,000 words that are used once)
"""

import sys

from common import COMMAND, cost, generate, scratch
from semdrift_tui import open_study
from semdrift_tui.cache.housekeeping import size_of, stage_folders


def measure(arguments: list[object]) -> float:
    """Returns the seconds a token."""
    with scratch():
        spent = cost([*COMMAND, "build", *arguments, "--name", "measured"])
        tokens = sum(era.tokens or 0 for era in open_study("measured").manifest.eras)
        disk = size_of(stage_folders()) / 1e6
    print(f"{tokens:,} tokens: {spent.seconds:.0f} s, {spent.megabytes:,.0f} MB at the peak, {disk:,.0f} MB stored")
    return spent.seconds / tokens


def generated(tokens: int) -> float:
    with scratch() as folder:
        return measure([generate(folder / "corpus", 4, tokens, 50_000), "--set", "runs=1", "--set", "epochs=1"])


def many_eras() -> None:
    with scratch() as folder:
        corpus = generate(folder / "corpus", 200, 2_000_000, 300)
        for era, file in enumerate(sorted(corpus.glob("*/*.txt"))):
            once = [f"w{era}x{number}" + "." * (number % 20 == 0) for number in range(2000)]
            file.with_name("once.txt").write_text(" ".join(once), "utf-8")
        measure([corpus])


def main() -> None:
    match sys.argv[1:]:
        case ["--generated", tokens]:
            small, large = generated(int(tokens)), generated(10 * int(tokens))
            print(f"Time per token: {large / small:.2f}×")
        case ["--eras"]:
            many_eras()
        case [] | ["--help"]:
            print(__doc__)
        case arguments:
            measure([*arguments])


if __name__ == "__main__":
    main()
