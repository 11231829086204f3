// The reviewer of review_learning.py. It runs the page's script that is named, on the task from standard input.

import { readFileSync } from "node:fs";
import { compileFunction } from "node:vm";

const Learner = compileFunction(`"use strict";${readFileSync(process.argv[2], "utf8")}\nreturn Learner;`)();
const { answers, decisions, ...list } = JSON.parse(readFileSync(0, "utf8"));
const learner = new Learner(list);
const labels = new Int8Array(answers.length);
const met = [];
while (met.length < decisions) {
  const merits = learner.rank(labels);
  let best = labels.indexOf(0);
  for (let row = best; row < merits.length; row++) if (!labels[row] && merits[row] > merits[best]) best = row;
  labels[best] = answers[best];
  met.push(best);
}
console.log(JSON.stringify(met));
