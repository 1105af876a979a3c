"""How a parent and its child processes talk, and how a child is ended.

Most of it is compiled, and so it lies apart from `arena`, where an edit compiles nothing.
"""
