"""The facade that notebooks, the command line and the pages all call. `Dataset` joins one class a topic."""
