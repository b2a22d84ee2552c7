"""Diagrams of trees and fragments, as SVG, PDF, PNG and LaTeX."""
