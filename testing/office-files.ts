import { crc32, deflateRawSync } from 'node:zlib';

/** A zip archive, from contents by path. With `declaredSize`, its entries lie about their size. */
export function zip(files, { declaredSize = undefined } = {}) {
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (const [path, text] of Object.entries<string>(files)) {
    const [name, content] = [Buffer.from(path), Buffer.from(text)];
    const data = deflateRawSync(content);
    const shared = Buffer.alloc(26);
    shared.writeUInt16LE(20, 0);
    shared.writeUInt16LE(8, 4);
    shared.writeUInt32LE(crc32(content), 10);
    shared.writeUInt32LE(data.length, 14);
    shared.writeUInt32LE(declaredSize ?? content.length, 18);
    shared.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(offset, 10);
    bodies.push(Buffer.from('PK\x03\x04'), shared, name, data);
    directory.push(Buffer.from('PK\x01\x02\x14\0'), shared, place, name);
    offset += 30 + name.length + data.length;
  }
  const end = Buffer.alloc(18);
  end.writeUInt16LE(Object.keys(files).length, 4);
  end.writeUInt16LE(Object.keys(files).length, 6);
  end.writeUInt32LE(Buffer.concat(directory).length, 8);
  end.writeUInt32LE(offset, 12);
  return Buffer.concat([...bodies, ...directory, Buffer.from('PK\x05\x06'), end]);
}

const OFFICE = 'http://schemas.openxmlformats.org';

function sheetXml(rows) {
  const cell = (text, column, row) =>
    `<c r="${String.fromCharCode(65 + column)}${row}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const body = rows.map((cells, index) => {
    const written = cells.map((text, column) => cell(text, column, index + 1));
    return `<row r="${index + 1}">${written.join('')}</row>`;
  });
  return `<worksheet xmlns="${OFFICE}/spreadsheetml/2006/main"><sheetData>${body.join('')}</sheetData></worksheet>`;
}

/** An .xlsx file, from rows of plain text by sheet name. */
export function workbook(sheets) {
  const names = Object.keys(sheets);
  const listed = names.map((name, n) => `<sheet name="${name}" sheetId="${n + 1}" r:id="r${n}"/>`);
  const type = `${OFFICE}/officeDocument/2006/relationships`;
  const links = names.map(
    (_, n) => `<Relationship Id="r${n}" Type="${type}/worksheet" Target="worksheets/${n}.xml"/>`,
  );
  const parts = names.map((name, n) => [`xl/worksheets/${n}.xml`, sheetXml(sheets[name])]);
  return zip({
    'xl/workbook.xml': `<workbook xmlns:r="${type}"><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    ...Object.fromEntries(parts),
  });
}

/** A PDF of one page with these lines of ASCII text. */
export function pdf(lines) {
  const text = `BT /F1 9 Tf 12 TL 40 800 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${text.length} >>\nstream\n${text}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`);
  return Buffer.from(`%PDF-1.4\n${body.join('')}trailer\n<< /Root 1 0 R >>\n%%EOF\n`);
}
