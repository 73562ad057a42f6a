"""Layout constants shared by the Python charts and the view.

The view reads each one from `chartSpecs.constants`, under the same name.
"""

# With more attributes than this, poles are dots, lines are thin, and the step unit is a sweep.
MAX_DETAILED_ATTRIBUTES = 12

# The field's header and footer heights, and its minimum label and tick spacing, in pixels.
HEADER_HEIGHT = 32
FOOTER_HEIGHT = 26
LABEL_HEIGHT = 12
MIN_TICK_SPACING = 56
# An empty cluster's axis range is this fraction of the other's, so that it remains visible.
MIN_CLUSTER_FRACTION = 0.4

# Line charts sample at most this many evenly spaced stops. The rank chart always samples. The
# weight chart samples if it has more lines than this, or more points than MAX_WEIGHT_POINTS.
MAX_SAMPLED_STEPS = 70
MAX_WEIGHT_POINTS = 60_000

# The height of the label at the end of a line, and the maximum number of labelled lines.
LINE_LABEL_HEIGHT = 14
MAX_LABELLED_LINES = 60

# The height of a row in the score chart's legend.
LEGEND_ROW_HEIGHT = 18

# Above MAX_BAR_SEGMENTS attributes, a bar pools all but the UNPOOLED_SEGMENT_COUNT largest weights.
MAX_BAR_SEGMENTS = 50
UNPOOLED_SEGMENT_COUNT = 20
