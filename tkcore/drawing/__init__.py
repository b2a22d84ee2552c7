"""Tree layout, Graphviz, LaTeX and Plotly figures."""
