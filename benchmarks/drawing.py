"""Time a page of 24 diagrams, none of them cached, against Graphviz's own `dot` layout."""

import graphviz
import pygraphviz

from benchmarks.harness import corpora, print_table, timed
from tkcore.drawing.trees.diagram import Diagram, tree_diagram
from tkcore.drawing.trees.layout import tree_scene
from tkcore.drawing.trees.painter import paint
from tkcore.reading.read import read

PAGE = 24


def with_dot(diagram: Diagram) -> bytes:
    graph = graphviz.Graph(graph_attr={"ordering": "out"}, node_attr={"shape": "plain"})
    for number, node in enumerate(diagram.nodes):
        graph.node(str(number), graphviz.escape(node.label))
        if number:
            graph.edge(str(node.parent), str(number))
    return pygraphviz.AGraph(string=graph.source).draw(format="svg", prog="dot")


def measure(name: str, diagrams: list[Diagram]) -> list[object]:
    ours = timed(lambda: [paint(tree_scene(diagram), "svg") for diagram in diagrams])[0]
    dot = timed(lambda: [with_dot(diagram) for diagram in diagrams])[0]
    return [name, sum(len(diagram.nodes) for diagram in diagrams) // PAGE, ours, dot, ours / dot]


def main() -> None:
    questions = read(corpora() / "qc" / "qc_test.tsv")
    whole = [tree_diagram(tree) for tree in questions.trees[:PAGE]]
    rows = [
        measure("fragments", [diagram.shortened(6) for diagram in whole]),
        measure("whole QC trees", whole),
    ]
    print_table(["24 diagrams of", "nodes each", "seconds", "seconds with dot", "ratio"], rows)


if __name__ == "__main__":
    main()
