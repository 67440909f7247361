"""Outputs per second of both flagging methods, on whole WebNLG 2020 inputs with all 16 systems' outputs."""

import argparse
import random
import time

import flags_data

from workbench.faithfulness import METHODS, get_method
from workbench.records import Case

TARGET = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--inputs", type=int, default=4, help="the published method needs about 20 s for each"
    )
    count = parser.parse_args().inputs
    inputs, outputs = flags_data.webnlg_2020("en")
    # One input from each band of size, so that a small sample has the corpus's mix.
    lines = random.Random(0).sample(range(len(inputs)), len(inputs))
    lines.sort(key=lambda line: len(inputs[line].triples))
    chosen = [lines[(2 * band + 1) * len(lines) // (2 * count)] for band in range(count)]
    # As in the workbench, a text that several systems share is judged once, by either method.
    cases = [Case(inputs[line], sorted({texts[line] for texts in outputs.values()})) for line in chosen]
    total = len(chosen) * len(outputs)
    print(f"{total} outputs for inputs of {', '.join(str(len(case.input.triples)) for case in cases)} facts")
    seconds = {}
    for name in METHODS:
        method = get_method(name)
        method.measure([Case(inputs[lines[0]], ["Loading the model is not timed."])])
        wall, cpu = time.perf_counter(), time.process_time()
        method.measure(cases)
        seconds[name] = wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{name:<14}{total / wall:7.2f} outputs/s{cpu / total:8.3f} CPU s/output", flush=True)
    wall, cpu = (slow / fast for slow, fast in zip(seconds["dusek-kasner"], seconds["default"], strict=True))
    print(
        f"{wall:.1f} times as fast ({cpu:.1f} by CPU time); target {TARGET}: {'met' if wall >= TARGET else 'MISSED'}"
    )


if __name__ == "__main__":
    main()
