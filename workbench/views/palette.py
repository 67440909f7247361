"""Colours that can be told apart on light and dark backgrounds."""

SYSTEM_COLOURS = """
#4c78d8 #f28e2b #3aa655 #e15759 #9a6bd0 #22b5c4 #d4a90c #e377c2 #9c755f #7f8c9b
#8fb8f5 #b5541c #a0c93a #b0306a #5d4fc4 #0f8378 #ffb877 #f2a0a1 #76713a #c9a6ec
""".split()
BUILT_IN_COLOUR = "#999999"
# Red is left for errors.
FACT_COLOURS = (
    "#3d8bfd",
    "#2fb463",
    "#e8b208",
    "#a371f7",
    "#18bfc9",
    "#f58a3c",
    "#ec7fc8",
    "#93b02e",
    "#8a97b1",
)


def system_colour(index: int | None) -> str:
    return BUILT_IN_COLOUR if index is None else SYSTEM_COLOURS[index % len(SYSTEM_COLOURS)]


def fact_colour(index: int) -> str:
    return FACT_COLOURS[index % len(FACT_COLOURS)]
