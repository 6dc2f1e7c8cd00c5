export async function seedAccess() {
  return {
    'POST /api/v1/account/sso': { current: 'not the password' },
    'POST /api/v1/account/codes': { code: '000000' },
    'DELETE /api/v1/account/codes': { code: '000000' },
  };
}
