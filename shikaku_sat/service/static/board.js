// The board: what it shows, and the two ways to work it.

import { setUpKeys } from "./board/keys.js";
import { setUpPointer } from "./board/pointer.js";
import { setUpView } from "./board/view.js";

export function setUpBoard() {
  setUpView();
  setUpPointer();
  setUpKeys();
}
