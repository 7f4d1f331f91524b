// Copies and selects members (rows with their scores) of any genome. A score is f64[2]: cost, violation.
import { copyRow, getRowAddress, getScoreAddress, isBetter, loadIndex } from '../wasm/vector/rows';
import { drawIndex } from '../wasm/vector/words';

/**
 * @param row OUT u8[rowBytes]
 * @param score OUT f64[2]
 * @param sourceRow IN u8[rowBytes]
 * @param sourceScore IN f64[2]
 */
export function copyMember(row: usize, score: usize, sourceRow: usize, sourceScore: usize, rowBytes: usize): void {
  copyRow(row, sourceRow, rowBytes);
  v128.store(score, v128.load(sourceScore));
}

/**
 * Member i becomes the source's member indices[i].
 * @param rows OUT u8[count][rowBytes]
 * @param scores OUT f64[count][2]
 * @param sourceRows IN u8[][rowBytes]
 * @param sourceScores IN f64[][2]
 * @param indices IN i32[count]
 */
export function gatherMembers(
  rows: usize,
  scores: usize,
  sourceRows: usize,
  sourceScores: usize,
  indices: usize,
  count: i32,
  rowBytes: usize,
): void {
  for (let index = 0; index < count; index++) {
    const sourceIndex = loadIndex(indices, index);
    inline.always(
      copyRow(getRowAddress(rows, index, rowBytes), getRowAddress(sourceRows, sourceIndex, rowBytes), rowBytes),
    );
    v128.store(getScoreAddress(scores, index), v128.load(getScoreAddress(sourceScores, sourceIndex)));
  }
}

/**
 * Trial i replaces member i if it is better. Returns the number of replacements.
 * @param rows INOUT u8[count][rowBytes]
 * @param scores INOUT f64[count][2]
 * @param trialRows IN u8[count][rowBytes]
 * @param trialScores IN f64[count][2]
 */
export function keepImproved(
  rows: usize,
  scores: usize,
  trialRows: usize,
  trialScores: usize,
  count: i32,
  rowBytes: usize,
): i32 {
  let improvedCount = 0;
  for (let index = 0; index < count; index++) {
    if (!inline.always(isBetter(getScoreAddress(trialScores, index), getScoreAddress(scores, index)))) continue;
    inline.always(copyRow(getRowAddress(rows, index, rowBytes), getRowAddress(trialRows, index, rowBytes), rowBytes));
    v128.store(getScoreAddress(scores, index), v128.load(getScoreAddress(trialScores, index)));
    improvedCount++;
  }
  return improvedCount;
}

/**
 * Each winner is the best of `tournamentSize` members, drawn with replacement.
 * @param scores IN f64[count][2]
 * @param winners OUT i32[winnerCount]
 * @param words IN u32[winnerCount][tournamentSize], random
 */
export function selectByTournament(
  scores: usize,
  count: i32,
  winners: usize,
  winnerCount: i32,
  tournamentSize: i32,
  words: usize,
): void {
  for (let winnerIndex = 0; winnerIndex < winnerCount; winnerIndex++) {
    let winner = drawIndex(words, winnerIndex * tournamentSize, count);
    for (let round = 1; round < tournamentSize; round++) {
      const candidate = drawIndex(words, winnerIndex * tournamentSize + round, count);
      winner = select<i32>(
        candidate,
        winner,
        inline.always(isBetter(getScoreAddress(scores, candidate), getScoreAddress(scores, winner))),
      );
    }
    store<i32>(winners + (usize(winnerIndex) << 2), winner);
  }
}
