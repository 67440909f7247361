"""TER as the WebNLG challenges computed it: the mean of each output's lowest pyter rate, case-sensitive."""

from collections.abc import Sequence

from workbench.metrics.arithmetic import countable, mean_of
from workbench.metrics.challenge import ChallengeScorer
from workbench.metrics.options import Options
from workbench.metrics.tokens import Integers, all_texts, in_parallel, layout, number_in_order, output_cases
from workbench.records import Case
from workbench.scorer import Floats, Measurements, Metric


def metric(options: Options) -> Metric:
    return Metric(
        "ter-webnlg", "TER (WebNLG)", TerWebnlg(options), mean_of(0), higher_is_better=False, decimals=3
    )


class TerWebnlg(ChallengeScorer):
    """Statistics: the lowest rate among the references, and 1."""

    method = "ter-webnlg|case:mixed"
    width = 2

    def measure(self, cases: Sequence[Case]) -> Measurements:
        from workbench.metrics.ter_webnlg_kernel import lowest_rates

        tokens = number_in_order(all_texts(cases), self.splitter())
        vocabulary = tokens.ids.max(initial=0) + 1

        def measure(rows: Integers) -> Floats:
            return lowest_rates(tokens.ids, tokens.starts, *output_cases(rows), vocabulary)

        return countable(in_parallel(measure, layout(cases)), self.width)
