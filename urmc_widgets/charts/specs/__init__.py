"""The widget's chart specs, which declare named data sets and signals but contain no data.

`charts.data_binding` binds the data in Python, and the widget binds it in the browser. Field names
are fixed, and users' text is only passed as values, so no name can break a chart.
"""
