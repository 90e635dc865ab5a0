import assert from "node:assert";
import test from "node:test";

import { isAdult } from "../src/age.js";

test("adults", () => assert(isAdult(30) && !isAdult(5)));
