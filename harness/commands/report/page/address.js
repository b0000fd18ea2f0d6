// Keeps what the reader has chosen in the address, as in #finding=ID&bugs.kind=crash. A control
// only changes the address, and the page is then drawn from that. So a link, Back and Forward show
// just what a click did.
/* exported addressValue, followAddress, navigate */
"use strict";

/** @type {((isArrival: boolean) => void)[]} */
const followers = [];
let typedName = "";

const addressValues = () => new URLSearchParams(location.hash.slice(1));
/** @param {string} name */
const addressValue = (name) => addressValues().get(name) || "";

/**
 * Calls `follow` whenever the address changes. `isArrival` says that no control of the page did it.
 * @param {(isArrival: boolean) => void} follow
 */
function followAddress(follow) {
  followers.push(follow);
}

/** @param {boolean} isArrival */
function showAddress(isArrival) {
  for (const follow of followers) follow(isArrival);
  fitTables();
}

/**
 * Sets a value, or removes it if it is "". The keystrokes in one box are one step of the history.
 * @param {string} name @param {string} value @param {boolean} isTyped
 */
function navigate(name, value, isTyped = false) {
  const values = addressValues();
  if (value) values.set(name, value);
  else values.delete(name);
  if (isTyped && typedName === name) history.replaceState(null, "", `#${values}`);
  else history.pushState(null, "", `#${values}`);
  typedName = isTyped ? name : "";
  showAddress(false);
}

addEventListener("popstate", () => {
  typedName = "";
  showAddress(true);
});
