"""A model-written study whose names and texts look like markup."""

NAME = "A_B&C%"
OTHER = "<b>$x$</b> *y* :smile: [z]"
TEXT = "Oslo <script>window.ran=1</script> <unk> $x$ *bold* :red[r] \\n ~^{}# & in Norway"
EMOJI = "👩‍🔬 e\u0301"
CATEGORY = "<i>$k$</i> *c*"


def add_awkward(wb, emoji=EMOJI):
    rows = [
        {
            "id": f"<u>{number}</u>",
            "triples": [["Oslo", "<p>$p$", "Norway"], ["Oslo", "rank", str(number)]][: 1 + number % 2],
            "references": [f"Oslo is in Norway, and ranks {number}. {TEXT}"],
            "category": CATEGORY if number < 20 else "plain",
        }
        for number in range(40)
    ]
    dataset = wb.add_dataset("<em>$d$</em>", rows)
    dataset.add_system(
        NAME, [f"{TEXT} {emoji}" if n < 20 else row["references"][0] for n, row in enumerate(rows)]
    )
    dataset.add_system(OTHER, [f"=1+1 Oslo is in Norway, and ranks {n}. {TEXT}" for n in range(40)])
    return dataset
