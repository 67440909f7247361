"""Remake the demo study's generated outputs: python scripts/make_demo_outputs.py [SYSTEM...]"""

import argparse
import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tqdm import tqdm

DEMO = Path(__file__).resolve().parents[1] / "data" / "demo"
MAX_NEW_TOKENS = 128

Facts = Sequence[Sequence[str]]

INSTRUCTION = "Write a short text that states all of these facts and nothing else."
# No subject here is in the demo's inputs.
EXAMPLES: list[tuple[Facts, str]] = [
    (
        [
            ("Carmen", "composer", "Georges_Bizet"),
            ("Carmen", "premiereDate", "1875-03-03"),
            ("Georges_Bizet", "deathPlace", "Bougival"),
            ("Bougival", "country", "France"),
        ],
        "Carmen premiered on 3 March 1875. It was composed by Georges Bizet, who died in Bougival, France.",
    ),
    (
        [("Golden_Gate_Bridge", "mainSpan", "1280 (metres)")],
        "The Golden Gate Bridge has a main span of 1280 metres.",
    ),
    (
        [
            ("Paella", "region", "Valencia"),
            ("Paella", "mainIngredient", "Rice"),
            ("Valencia", "country", "Spain"),
        ],
        "Paella, whose main ingredient is rice, comes from Valencia in Spain.",
    ),
]

# The rule-based system's faults are deliberate. `precededBy`, `doctoralAdvisor` and `tributary` run the wrong
# way, and a predicate with no template falls back on "The <predicate> of <subject> is <object>."
TEMPLATES = {
    "author": "{s} was written by {o}.",
    "birthDate": "{s} was born on {o}.",
    "birthPlace": "{s} was born in {o}.",
    "commissionedBy": "{s} was commissioned by {o}.",
    "completionYear": "{s} was completed in {o}.",
    "country": "{s} is in {o}.",
    "deathDate": "{s} died on {o}.",
    "deathPlace": "{s} died in {o}.",
    "dedicatedTo": "{s} is dedicated to {o}.",
    "discovered": "{s} discovered {o}.",
    "doctoralAdvisor": "{s} was the doctoral advisor of {o}.",
    "elevationAboveSeaLevel": "{s} is {o} above sea level.",
    "firstAscentBy": "{s} was first climbed by {o}.",
    "flowsThrough": "{s} flows through {o}.",
    "followedBy": "{s} was followed by {o}.",
    "foundingYear": "{s} was founded in {o}.",
    "isPartOf": "{s} is part of {o}.",
    "knownFor": "{s} is known for {o}.",
    "launchDate": "{s} was launched on {o}.",
    "location": "{s} is located in {o}.",
    "namedAfter": "{s} is named after {o}.",
    "operator": "{s} is operated by {o}.",
    "precededBy": "{s} comes before {o}.",
    "publicationYear": "{s} was published in {o}.",
    "tributary": "{s} is a tributary of {o}.",
}


def entity_words(entity: str) -> str:
    without_qualifier = re.sub(r"_\(.*\)$", "", entity)
    return re.sub(r'[()"]', "", without_qualifier).replace("_", " ")


def predicate_words(predicate: str) -> str:
    return re.sub(r"(?=[A-Z])", " ", predicate).lower()


def rule_based(inputs: Sequence[Facts]) -> list[str]:
    texts = []
    for facts in inputs:
        sentences = [
            TEMPLATES.get(p, "The {p} of {s} is {o}.").format(
                s=entity_words(s), p=predicate_words(p), o=entity_words(o)
            )
            for s, p, o in facts
        ]
        # Also deliberate: a long text closes by repeating its opening.
        if len(facts) >= 6:
            sentences.append(sentences[0])
        texts.append(" ".join(sentences))
    return texts


def request(facts: Facts) -> str:
    listed = "; ".join(f"{entity_words(s)}, {predicate_words(p)}, {entity_words(o)}" for s, p, o in facts)
    return f"{INSTRUCTION}\nFacts: {listed}\nText:"


def language_model(name: str, revision: str, inputs: Sequence[Facts]) -> list[str]:
    """Decode greedily, one input at a time so that padding cannot change a text."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

    is_chat = not AutoConfig.from_pretrained(name, revision=revision).is_encoder_decoder
    loader = AutoModelForCausalLM if is_chat else AutoModelForSeq2SeqLM
    model = loader.from_pretrained(name, revision=revision, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    examples = []
    for facts, text in EXAMPLES:
        examples += [{"role": "user", "content": request(facts)}, {"role": "assistant", "content": text}]

    texts = []
    for facts in tqdm(inputs, desc=name):
        turns = [*examples, {"role": "user", "content": request(facts)}]
        if is_chat:
            prompt = tokenizer.apply_chat_template(turns, add_generation_prompt=True, return_tensors="pt")
        else:
            prompt = tokenizer("\n".join(turn["content"] for turn in turns), return_tensors="pt")
        tokens = model.generate(**prompt, do_sample=False, max_new_tokens=MAX_NEW_TOKENS)[0].tolist()
        if is_chat:
            tokens = tokens[prompt["input_ids"].shape[1] :]
        # Not `skip_special_tokens`, which would hide the <unk> that T5 writes for letters it lacks.
        kept = [token for token in tokens if token not in (tokenizer.pad_token_id, tokenizer.eos_token_id)]
        texts.append(" ".join(tokenizer.decode(kept).split()))
    return texts


SYSTEMS: dict[str, Callable[[Sequence[Facts]], list[str]]] = {
    "rule-based": rule_based,
    "flan-t5-base": partial(
        language_model, "google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"
    ),
    "smollm2-360m": partial(
        language_model, "HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951"
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help=f"default: {', '.join(SYSTEMS)}")
    parser.add_argument("--out", type=Path, default=DEMO / "outputs", help="the folder to write to")
    arguments = parser.parse_args()
    if unknown := set(arguments.systems) - set(SYSTEMS):
        parser.error(f"cannot make {', '.join(sorted(unknown))}; choose from {', '.join(SYSTEMS)}")

    lines = (DEMO / "inputs.jsonl").read_text(encoding="utf-8").splitlines()
    inputs = [json.loads(line)["triples"] for line in lines]
    arguments.out.mkdir(parents=True, exist_ok=True)
    for system in arguments.systems or SYSTEMS:
        content = "".join(f"{text}\n" for text in SYSTEMS[system](inputs))
        (arguments.out / f"{system}.txt").write_text(content, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
