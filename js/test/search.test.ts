import { expect, test } from "vitest";
import { findMatchingRows } from "../src/offline/search.ts";
import cases from "./search.json";

// tests/widgets/test_protocol.py runs the same cases against Python.
test.each(Object.entries(cases.found))(
  "searching for %s returns the same rows as Python",
  (query, expectedRows) => {
    expect(findMatchingRows(cases.labels, query)).toEqual(expectedRows);
  },
);
