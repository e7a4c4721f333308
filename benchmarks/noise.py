"""False alarms, detection and repeatability on a built study's own text.

python benchmarks/noise.py STUDY [--deals 20] [--plantings 3] [--first-seed 1]
"""

import argparse
from statistics import mean

from semdrift_tui import build, open_study
from semdrift_tui.cache.locks import workbench
from semdrift_tui.cache.manifests import tidy_name
from semdrift_tui.engine.pipeline.check import Trial
from semdrift_tui.engine.progress import Monitor
from semdrift_tui.engine.study.comparison import compare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    parser.add_argument("--deals", type=int, default=20)
    parser.add_argument("--plantings", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1)
    arguments = parser.parse_args()
    study, deals, plantings, real = open_study(arguments.study), [], [], []
    for number in range(arguments.deals):
        with workbench() as bench:
            trial = Trial(study.manifest, bench, Monitor(), None, arguments.first_seed + number)
            deals.append(trial.unchanged())
            if number < arguments.plantings:
                plantings.append(trial.planted(deals[-1]))
                real.append(trial.in_real_eras())

    tested = [deal.p_below_05 for deal in deals if deal.p_below_05 is not None]
    print(f"Dealt at random {len(deals)} times, about {mean(deal.words for deal in deals):.0f} ranked words")
    print(f"  marked as moved: {[deal.moved for deal in deals]}")
    print(f"  p < .05: {mean(tested):.1%} over the {len(tested)} deals with enough units" if tested else "  untested")
    print(f"  Spearman of excess with frequency: {mean(deal.excess_with_frequency or 0 for deal in deals):+.3f}")
    if plantings:
        thinned = [group for one in plantings for group in one.groups if "50 times" in group.change]
        alarms, words = sum(group.p_below_05 or 0 for group in thinned), sum(group.words for group in thinned)
        ranked, plain = (mean(getattr(one, f"{kind}average_precision") for one in plantings) for kind in ("", "plain_"))
        found, false = sum(one.found for one in plantings), sum(one.false_alarms for one in plantings)
        print(f"Planted {[one.planted for one in plantings]}")
        print(f"  found as moved: {[one.found for one in plantings]}; {found} of {found + false} moved were planted")
        print(f"  average precision {ranked:.2f}, plain drift {plain:.2f}: {ranked - plain:+.2f}")
        print(f"  in the real eras, found as moved: {[(one.found, one.planted) for one in real]}")
        print(f"  thinned 50-fold, p < .05: {alarms} of {words}")
    other = build(study.name, name=tidy_name(f"{study.name}-seed"), settings={"seed": study.recipe.seed + 1000})
    print(f"Top 100 shared with another seed: {compare([study, other]).rankings[0].top_shared:.0%}")


if __name__ == "__main__":
    main()
