declare module "*.css" {
  const text: string;
  export default text;
}

declare module "urmc:chart-specs" {
  const chartSpecs: {
    charts: Record<
      "histogram" | "scatter_plot" | "rank_paths" | "score_bars" | "slopes" | "weight_paths",
      import("vega").Spec
    >;
    palettes: Record<"light" | "dark", Record<string, string>>;
    font: string;
    /** Defined and documented in charts/specs/constants.py. */
    constants: Record<
      | "MAX_DETAILED_ATTRIBUTES"
      | "HEADER_HEIGHT"
      | "FOOTER_HEIGHT"
      | "LABEL_HEIGHT"
      | "MIN_TICK_SPACING"
      | "MIN_CLUSTER_FRACTION"
      | "MAX_SAMPLED_STEPS"
      | "MAX_WEIGHT_POINTS"
      | "LEGEND_ROW_HEIGHT"
      | "MAX_BAR_SEGMENTS"
      | "UNPOOLED_SEGMENT_COUNT",
      number
    >;
  };
  export default chartSpecs;
}
