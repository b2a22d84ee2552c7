"""The model's own list: mined fragments ranked on training trees and checked on held-out ones."""
