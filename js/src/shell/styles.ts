import chartPanel from "../analysis/chart-panel.css";
import charts from "../charts/charts.css";
import field from "../field/field.css";
import lesson from "../lesson/lesson.css";
import simulation from "../lesson/simulation.css";
import player from "../player/player.css";
import correlate from "../stages/correlate.css";
import formula from "../stages/formula.css";
import magnetise from "../stages/magnetise.css";
import schemaEditor from "../stages/schema/editor.css";
import stages from "../stages/stages.css";
import table from "../stages/table.css";
import attributeList from "../whatif/attribute-list.css";
import drawer from "../whatif/drawer.css";
import banner from "./banner.css";
import base from "./base.css";
import layout from "./layout.css";

export const STYLES = [
  [base, layout, banner, magnetise, field, attributeList, player, charts],
  [lesson, simulation, stages, table, formula, correlate, drawer, chartPanel, schemaEditor],
]
  .flat()
  .join("\n");
