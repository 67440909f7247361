"""METEOR, NLTK's BLEU and the challenges' TER, against NLTK and pyter. The sample texts are model-written."""

import random
import zipfile

import nltk
import pyter
import pytest
from metrics.metric_cases import case, corpus_score, outputs, text_scores
from nltk.translate.bleu_score import SmoothingFunction, corpus_bleu
from nltk.translate.meteor_score import meteor_score

from workbench.errors import WorkbenchError
from workbench.metrics import get_metric, nltk_data

SENTENCES = [
    case(
        ["Dr. Lee built the large house in 1990. It is in the U.S.", "The house, built by Lee, is big."],
        "Dr. Lee was building a big home. It isn't in the U.S.",
        'The "house" is huge.',
        "House",
        "",
    ),
    case(["Oslo is the capital of Norway."], "The capital of Norway is Oslo.", "nothing alike"),
]


def random_cases(seed, count, longest, vocabulary):
    rng = random.Random(seed)

    def text(shortest):
        return " ".join(rng.choices(vocabulary, k=rng.randint(shortest, longest)))

    return [case([text(1) for _ in range(rng.randint(1, 3))], text(0), text(0)) for _ in range(count)]


def tokenised(cases):
    return [
        (nltk.word_tokenize(text), [nltk.word_tokenize(reference) for reference in item.references])
        for text, item in outputs(cases)
    ]


@pytest.mark.usefixtures("nltk_files")
def test_ter_equals_pyters():
    cases = SENTENCES + random_cases(0, 120, 12, ["b", "a", "B", "é", "ab", "z"])
    rng = random.Random(0)
    for length in (64, 65, 130):
        words = [f"w{rng.randrange(900)}" for _ in range(length)]
        cases.append(case([" ".join(words)], " ".join(words[:-9] + words[-4:] + words[-9:-5])))
    expected = [min(pyter.ter(text, other) for other in references) for text, references in tokenised(cases)]
    assert text_scores("ter-webnlg", cases) == expected
    assert corpus_score("ter-webnlg", cases) == pytest.approx(sum(expected) / len(expected))


@pytest.mark.usefixtures("nltk_files")
def test_bleu_equals_nltks():
    cases = SENTENCES + random_cases(1, 100, 9, "abcde")
    smoothing = SmoothingFunction().method3
    pairs = tokenised(cases)
    each = [corpus_bleu([references], [text], smoothing_function=smoothing) for text, references in pairs]
    assert text_scores("bleu-nltk", cases) == pytest.approx(each)
    texts, references = zip(*pairs, strict=True)
    assert corpus_score("bleu-nltk", cases) == pytest.approx(
        corpus_bleu(references, texts, smoothing_function=smoothing)
    )


@pytest.mark.usefixtures("nltk_files")
def test_meteor_equals_nltks():
    cases = SENTENCES + random_cases(2, 40, 9, ["big", "large", "Run", "running", "car", "auto", "the"])
    assert text_scores("meteor", cases) == [
        meteor_score(references, text) for text, references in tokenised(cases)
    ]
    assert text_scores("meteor", [case(["car"], "auto", "tree")]) == [0.5, 0]


@pytest.mark.usefixtures("nltk_files")
def test_tokens_stay_the_challenges_in_newer_nltk():
    split = get_metric("ter-webnlg").scorer.splitter()
    assert split("Madrid–Barajas 'Til 'A' it's.") == [
        "Madrid–Barajas",
        "'Til",
        "'",
        "A",
        "'",
        "it",
        "'s",
        ".",
    ]


@pytest.mark.parametrize("name", ["meteor-nltk", "bleu-nltk", "ter-webnlg"])
def test_missing_data_gives_no_score_but_the_command(name, monkeypatch, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    with pytest.raises(WorkbenchError, match=r"nltk\.downloader punkt_tab wordnet"):
        text_scores(name, SENTENCES)


def test_wordnet_is_found_zipped_as_nltks_downloader_leaves_it(monkeypatch, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    (tmp_path / "corpora").mkdir(mode=0o755)
    with zipfile.ZipFile(tmp_path / "corpora/wordnet.zip", "w") as archive:
        archive.writestr("wordnet/README", "")
    (tmp_path / "corpora/wordnet.zip").chmod(0o644)
    assert nltk_data.is_installed(nltk_data.WORDNET)
    assert not nltk_data.is_installed(nltk_data.PUNKT)
