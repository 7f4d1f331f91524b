/** CSS scoped to the class `yayla-report`, so that a report can be embedded in another page. */
export const REPORT_STYLE = `
.yayla-report { color: #1d2530; font: 16px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; overflow-wrap: break-word; }
.yayla-report h1 { font-size: 1.9em; line-height: 1.2; letter-spacing: -.01em; margin: 0; }
.yayla-report h2 { font-size: 1.3em; margin: 2em 0 .6em; padding-bottom: .25em; border-bottom: 1px solid #dde2e8; }
.yayla-report h3 { font-size: 1.05em; margin: 1.6em 0 .4em; }
.yayla-report p, .yayla-report ul { max-width: 48em; margin: .7em 0; }
.yayla-report .subtitle { color: #566170; margin: .3em 0 0; }
.yayla-report nav { display: flex; flex-wrap: wrap; gap: .2em 1.2em; margin-top: .9em; font-size: .9em; }
.yayla-report a { color: #1f5fae; text-decoration: none; }
.yayla-report .note { background: #fdf7e7; border-left: 3px solid #d9a21b; padding: .5em .9em; }
.yayla-report pre { background: #f4f6f8; border-radius: 6px; padding: .8em 1em; font-size: .88em; white-space: pre-wrap; }
.yayla-report dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(9em, 1fr)); gap: .7em; margin: 1.4em 0; }
.yayla-report dl > div { background: #f4f6f8; border-radius: 6px; padding: .7em .9em; min-width: 0; }
.yayla-report dt, .yayla-report dd + dd { color: #566170; font-size: .85em; font-weight: 400; }
.yayla-report dd { margin: 0; font-size: 1.4em; font-weight: 600; line-height: 1.3; }
.yayla-report dd.long { font-size: 1em; }
.yayla-report figure { margin: 1.2em 0; min-width: 0; }
.yayla-report figcaption { color: #566170; font-size: .88em; max-width: 66em; margin: .35em 0; }
.yayla-report .scroll { overflow-x: auto; background: linear-gradient(#fff, #fff) right / 16px 100% no-repeat local, linear-gradient(to left, #0003, #0000) right / 12px 100% no-repeat; }
.yayla-report table { border-collapse: collapse; font-size: .9em; font-variant-numeric: tabular-nums; }
.yayla-report th, .yayla-report td { padding: .3em .7em; text-align: left; vertical-align: top; border-bottom: 1px solid #e8ebef; }
.yayla-report th { border-bottom: 1.5px solid #1d2530; vertical-align: bottom; font-weight: 600; }
.yayla-report tr > :first-child { position: sticky; left: 0; background: #fff; padding-left: 0; }
.yayla-report .r { text-align: right; }
.yayla-report td.r { white-space: nowrap; }
.yayla-report .strong { font-weight: 700; }
.yayla-report .good { color: #14683c; }
.yayla-report .bad { color: #b3261e; }
.yayla-report .charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 26em), 1fr)); gap: 0 1.5em; }
.yayla-report .charts > .wide { grid-column: 1 / -1; }
.yayla-report figure svg { display: block; width: 100%; max-width: 640px; height: auto; }
.yayla-report .wide svg { width: auto; max-width: 100%; min-width: 560px; }
.yayla-report details { border-bottom: 1px solid #e8ebef; padding: .45em 0; }
.yayla-report summary { cursor: pointer; font-weight: 600; }
@media (max-width: 30em) {
  .yayla-report table { font-size: .8em; }
  .yayla-report th, .yayla-report td { padding: .3em .45em; }
}
@media print {
  .yayla-report { font-size: 10pt; print-color-adjust: exact; }
  .yayla-report nav { display: none; }
  .yayla-report .charts { grid-template-columns: 1fr 1fr; }
  .yayla-report .charts > :only-child { grid-column: 1 / -1; }
  .yayla-report figure:not(.wide) svg { max-width: 440px; }
  .yayla-report .scroll { overflow: visible; background: none; }
  .yayla-report table { font-size: .8em; }
  .yayla-report th, .yayla-report td { padding: .2em .4em; }
  .yayla-report .charts > figure, .yayla-report tr, .yayla-report dl { break-inside: avoid; }
  .yayla-report h2, .yayla-report h3, .yayla-report summary { break-after: avoid; }
  .yayla-report details::details-content { content-visibility: visible; }
}
`;
