"""This package writes what `bbz publish` gives out: the public site, and each entrant's feedback.

Its pages are made from figures that are picked by name, and never from a manifest or a report with
the private parts taken out. So whatever is added to those stays private until it is named here.
"""
