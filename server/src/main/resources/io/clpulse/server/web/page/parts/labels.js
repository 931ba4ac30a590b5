/** Why a text is no position, if it is not. */
export function positionProblem(text) {
  return text && !/^\d{1,18}$/.test(text)
    ? `“${text}” is no position. A position is a whole number that orders a lane's runs, such as a build number.`
    : null;
}
